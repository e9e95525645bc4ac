name: effect of changing variance
parts:
  question: >-
    Suppose that the mean is a straight line, but that the variance of the errors changes with $x$. What
    follows for the least squares coefficients and their usual standard errors?
  options:
    - text: The coefficients are unbiased, but the standard errors may be misleading.
      right: true
    - text: The coefficients are biased, but the standard errors can still be relied on.
      name: any-fault-biases
      hint: &unbiased Unbiasedness needs only errors whose mean is zero at every $x$.
    - text: The coefficients are biased, and the standard errors may be misleading too.
      name: any-fault-biases
      hint: *unbiased
    - text: The coefficients are unbiased, and the standard errors can still be relied on.
      name: standard-errors-trusted
      hint: The usual formulae use one value of $\sigma^2$ for every observation.
  explanation: >-
    Constant variance is needed for the usual standard errors, tests and intervals, but not for unbiasedness.
