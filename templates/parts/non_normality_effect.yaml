name: effect of non-normal errors
parts:
  question: >-
    Suppose that the errors are not normal, but that the other assumptions hold. Which of these is affected?
  options:
    - text: The exact coverage of the usual intervals.
      right: true
    - text: The unbiasedness of the slope and intercept.
      name: any-fault-biases
      hint: Unbiasedness needs only errors whose mean is zero at every $x$.
    - text: The formula for the variance of the slope.
      name: standard-errors-doubted
      hint: That needs uncorrelated errors with constant variance, but no particular shape.
    - text: The unbiasedness of the variance estimate.
      name: variance-estimate-doubted
      hint: That needs uncorrelated errors with constant variance, but no particular shape.
  explanation: >-
    Normality is what gives the $t$ and $F$ statistics their exact distributions; the means and variances of
    the coefficients do not depend on it.
