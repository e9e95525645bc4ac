name: width of an interval
parts:
  question: At which value of $x$ is the confidence interval for the mean response narrowest?
  options:
    - text: At $\bar{x}$, wherever that may lie.
      right: true
    - text: At the smallest $x$ observed.
      name: narrowest-at-an-end
      hint: &hint Look for the value of $x$ that makes the term $(x - \bar{x})^2$ smallest.
    - text: At the largest $x$ observed.
      name: narrowest-at-an-end
      hint: *hint
    - text: Its width is the same at every $x$.
      name: no-distance-term
      hint: An error in the slope matters more the further you go from the centre of the data.
  explanation: >-
    The fitted line pivots about $(\bar{x}, \bar{y})$, so an error in its slope matters more as $x$ moves
    away from $\bar{x}$.
