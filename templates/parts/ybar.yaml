name: mean of y
parts:
  question: >-
    Find $\bar{y}$, the mean {{ y.modelled }} in the sample{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This is the height of the fitted line at $x = \bar{x}$.
