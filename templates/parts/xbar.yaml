name: mean of x
parts:
  question: >-
    Find $\bar{x}$, the mean {{ x.modelled }} in the sample{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    The fitted line passes through the point $(\bar{x}, \bar{y})$.
