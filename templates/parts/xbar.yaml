name: mean of x
parts:
  question: >-
    Find $\bar{x}$, the sample mean of {{ x.modelled }}{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    The fitted line passes through the point $(\bar{x}, \bar{y})$.
