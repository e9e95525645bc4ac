name: effect of changing units
parts:
  question: >-
    Suppose that every value of $y$ in the regression is multiplied by 10, as in a change of units, and the
    line is fitted again. What happens?
  options:
    - text: The slope and its standard error are multiplied by 10; $t$ and $R^2$ stay the same.
      right: true
    - text: The slope and its standard error are divided by 10; $t$ and $R^2$ stay the same.
      name: y-factor-inverted
      hint: The same rise in the response is now a larger number.
    - text: The slope and $t$ are multiplied by 10; the standard error and $R^2$ stay the same.
      name: units-change-evidence
      hint: Could a change of units make the evidence for a slope any stronger?
    - text: The intercept alone is multiplied by 10; the slope, $t$ and $R^2$ stay the same.
      name: slope-without-units
      hint: The units of the slope include those of the response.
  explanation: >-
    Quantities with the units of $y$ are rescaled with it, and those without units, such as $t$, $R^2$ and
    p-values, do not change.
