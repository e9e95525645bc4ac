name: residual standard error
parts:
  question: >-
    Find $\hat{\sigma}$, the residual standard error{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This is the typical vertical distance of a point from the line.
