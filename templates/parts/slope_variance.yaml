name: variance of the slope
parts:
  question: Under the model, what is the variance of the estimator $\hat{\beta}_1$?
  options:
    - text: $\sigma^2 / S_{xx}$
      right: true
    - text: $\sigma^2 / n$
      name: se-of-a-mean
      hint: That is the variance of a mean. The precision of a slope depends on the spread of $x$.
    - text: $\sigma / \sqrt{S_{xx}}$
      name: sd-as-variance
      hint: Check the units. A variance is in the square of the slope's units.
    - text: $\sigma^2 / (n - 2)$
      name: divided-twice
      hint: The divisor $n - 2$ belongs to the estimate of $\sigma^2$. Where does the spread of $x$ enter?
  explanation: >-
    The slope is $\sum (x_i - \bar{x}) Y_i / S_{xx}$, a weighted sum of independent responses that each have
    variance $\sigma^2$.
