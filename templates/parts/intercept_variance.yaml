name: variance of the intercept
parts:
  question: >-
    Under the model, $\mathrm{Var}(\hat{\beta}_0) = \sigma^2 (1/n + \bar{x}^2 / S_{xx})$. If $n$, $\sigma^2$
    and $S_{xx}$ are fixed, when is the intercept estimated most precisely?
  options:
    - text: When the values of $x$ are centred on zero.
      right: true
    - text: When the values of $x$ are all far above zero.
      name: distance-ignored
      hint: The intercept is the height of the line at zero. How far from the data is that?
    - text: When the smallest value of $x$ is exactly zero.
      name: end-for-centre
      hint: Which feature of the values of $x$ appears in the numerator?
    - text: When the values of $y$ are centred on zero.
      name: variables-swapped
      hint: Does the mean of $y$ appear in the formula?
  explanation: >-
    With $\bar{x} = 0$ the second term vanishes, and the intercept is just $\bar{y}$, with variance
    $\sigma^2 / n$.
