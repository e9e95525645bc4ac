name: mean of y
parts:
  question: >-
    Find $\bar{y}$, the sample mean of {{ y.modelled }}{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This is the height of the fitted line at $x = \bar{x}$.
