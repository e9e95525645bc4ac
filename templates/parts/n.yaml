name: number of observations
parts:
  question: >-
    How many observations, $n$, were used to fit the line?
  explanation: >-
    The residual degrees of freedom are $n - 2$, because two coefficients were estimated.
