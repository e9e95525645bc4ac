name: confidence interval for the slope, as (lower, upper)
parts:
  question: >-
    Find a {{ percent(level) }} confidence interval for the slope, $\beta_1$.
  explanation: >-
    Intervals made this way contain the true slope in {{ percent(level) }} of samples.
