name: standard error of the slope
parts:
  question: >-
    Find the standard error of $\hat{\beta}_1${% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This estimates how much the fitted slope would vary from one sample to the next.
