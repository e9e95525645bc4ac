name: interval and test
parts:
  question: >-
    What does the {{ percent(level) }} confidence interval for the slope say about a two-sided test of
    $H_0: \beta_1 = {{ against }}$ at the {{ percent(1 - level) }} level?
  options:
    - text: The interval includes ${{ against }}$, so $H_0$ is not rejected.
      right: abs(b1 - against) <= margin_ci_b1
      name: interval-misread
      hint: Compare the stated slope with both ends of your interval.
    - text: The interval excludes ${{ against }}$, so $H_0$ is rejected.
      right: abs(b1 - against) > margin_ci_b1
      name: interval-misread
      hint: Compare the stated slope with both ends of your interval.
    - text: The interval includes ${{ against }}$, so $H_0$ is rejected.
      name: interval-logic-reversed
      hint: The values inside the interval are those that the data do not rule out.
    - text: The interval excludes ${{ against }}$, so $H_0$ is not rejected.
      name: interval-logic-reversed
      hint: The values inside the interval are those that the data do not rule out.
  clear: abs(b1 - against) < 0.9 * margin_ci_b1 or abs(b1 - against) > 1.1 * margin_ci_b1
  explanation: >-
    The interval holds exactly those slopes that the test would not reject.
