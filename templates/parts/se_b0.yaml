name: standard error of the intercept
parts:
  question: >-
    Find the standard error of $\hat{\beta}_0${% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This estimates how much the fitted intercept would vary from one sample to the next.
