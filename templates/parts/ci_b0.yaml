name: confidence interval for the intercept, as (lower, upper)
parts:
  question: >-
    Find a {{ percent(level) }} confidence interval for the intercept, $\beta_0$.
  explanation: >-
    Intervals made this way contain the true intercept in {{ percent(level) }} of samples.
