name: units of the slope
parts:
  question: In what units is the slope, $\hat{\beta}_1$, measured?
  options:
    - text: In {{ units.y }} per {{ units.one_x }}.
      right: true
    - text: In {{ units.x }} per {{ units.one_y }}.
      name: units-inverted
      hint: Multiplying the slope by a value of $x$ must give a value of $y$.
    - text: In {{ units.y }}, like the response.
      name: units-of-response
      hint: Those are the units of the intercept. The slope is a rate of change.
    - text: In {{ units.x }}, like the covariate.
      name: units-of-covariate
      hint: Multiplying the slope by a value of $x$ must give a value of $y$.
  explanation: A slope is a change in $y$ divided by a change in $x$, and its units follow from that.
