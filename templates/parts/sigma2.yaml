name: error variance
parts:
  question: >-
    Find $\hat{\sigma}^2$, the unbiased estimate of the error variance{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This estimates the variance of individual values about the true line; the divisor is $n - 2$ because
    two coefficients were estimated.
