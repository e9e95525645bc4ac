name: F statistic
parts:
  question: >-
    Find the $F$ statistic for testing $H_0: \beta_1 = 0$.
  explanation: >-
    With one covariate, $F$ is the square of the slope's $t$ statistic.
