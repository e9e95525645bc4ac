name: fitted line, as y = a + bx
parts:
  question: >-
    Give the equation of the least squares line, in the form $\hat{y} = a + bx$
    {%- if x.logged or y.logged %}, where $x$ is the {{ x.modelled }} and $y$ is the
    {{ y.modelled }}{% endif %}.
  explanation: >-
    No other straight line has a smaller sum of squared residuals for these data.
