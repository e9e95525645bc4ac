name: divisor of the variance
parts:
  question: Why is the residual sum of squares divided by $n - 2$, and not by $n$, to estimate $\sigma^2$?
  options:
    - text: Two coefficients were fitted to the data, so dividing by $n$ would underestimate on average.
      right: true
    - text: Two coefficients were fitted to the data, so dividing by $n$ would overestimate on average.
      name: bias-reversed
      hint: The fitted line is closer to the points than the true line is. What does that do to the sum?
    - text: The two most extreme residuals are left out of the sum, so only $n - 2$ terms remain in it.
      name: points-dropped
      hint: All $n$ residuals are in the sum.
    - text: Each residual is raised to the power two, and that power has to be taken away from $n$.
      name: two-from-squaring
      hint: A sample variance also squares, yet it divides by $n - 1$. What is estimated first in each case?
  explanation: >-
    Least squares makes the residuals smaller than the errors: $E(\mathrm{RSS}) = (n - 2)\sigma^2$.
