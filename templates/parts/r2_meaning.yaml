name: meaning of R squared
parts:
  question: What does $R^2$ measure here?
  options:
    - text: The proportion of the variation in {{ y.modelled }} that the line explains.
      right: true
    - text: The proportion of the variation in {{ y.modelled }} that the line leaves over.
      name: unexplained-share
      hint: A better fit gives a larger $R^2$.
    - text: The proportion of the observations whose {{ y.modelled }} is on the line.
      name: share-of-points
      hint: $R^2$ is a ratio of sums of squares. It does not count points.
    - text: The probability that the mean {{ y.modelled }} really follows a straight line.
      name: r2-as-probability
      hint: A curved relationship can give a high $R^2$, and a straight one a low $R^2$.
  explanation: >-
    $R^2 = 1 - \mathrm{RSS} / S_{yy}$ compares the scatter about the line with the scatter about $\bar{y}$.
