name: outlier or leverage
parts:
  question: One observation stands apart from the rest. Which describes it?
  options:
    - text: Its $x$ is central, so a change in its $y$ would tilt the line less than for most points.
      right: shows_outlier
      name: leverage-missed
      hint: Look at where the point lies along the horizontal axis.
    - text: Its $x$ is extreme, so a change in its $y$ would tilt the line more than for any other point.
      right: shows_leverage
      name: outlier-as-leverage
      hint: Leverage depends on $x$ alone. Look at where the point lies along the horizontal axis.
    - text: Its $x$ is central, so a change in its $y$ would tilt the line more than for any other point.
      name: any-outlier-tilts
      hint: &lever Think of the line as a lever that turns about the point of means.
    - text: Its $x$ is extreme, so a change in its $y$ would tilt the line less than for most points.
      name: leverage-reversed
      hint: *lever
  needs: [plot, line-plot, residual-plot, file]
  explanation: >-
    A point's pull on the slope is proportional to $x_i - \bar{x}$, so this one
    {% if shows_leverage %}has high leverage, whatever the size of its residual{% else %}inflates
    $\hat{\sigma}$ but has little leverage{% endif %}.
