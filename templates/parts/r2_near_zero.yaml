name: R squared near zero
parts:
  question: What can be concluded from a value of $R^2$ close to zero, on its own?
  options:
    - text: A straight line explains little, but there could still be a strong curved relationship.
      right: true
    - text: A straight line explains little, so there can be no relationship of any other shape.
      name: no-relationship
      hint: What kind of relationship can this measure detect?
    - text: The points lie very close to the fitted line, since almost no variation is left over.
      name: unexplained-share
      hint: $R^2$ is the share that is explained, not the share that is left over.
    - text: The relationship must be curved, since a straight one always gives a value near one.
      name: low-r2-as-curvature
      hint: A straight relationship with a great deal of scatter also has a low $R^2$.
  explanation: >-
    $R^2$ measures only how well a straight line fits, so look at a plot before saying that two variables
    are unrelated.
