name: p-value of F
parts:
  question: >-
    Find the p-value of the $F$ test of $H_0: \beta_1 = 0$.
  explanation: >-
    With one covariate, this equals the two-sided p-value of the slope's $t$ test.
