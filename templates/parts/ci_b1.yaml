name: confidence interval for the slope, as (lower, upper)
parts:
  question: >-
    Find a {{ percent(level) }} confidence interval for the slope, $\beta_1$.
  explanation: >-
    We are {{ percent(level) }} confident that the true slope is between {{ lower }} and {{ upper }}, in the
    sense that intervals made this way contain it in {{ percent(level) }} of samples.
