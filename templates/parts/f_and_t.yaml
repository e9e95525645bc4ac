name: the F and t tests
parts:
  question: >-
    With one covariate, how is the $F$ test in the analysis of variance related to the two-sided $t$ test of
    $H_0: \beta_1 = 0$?
  options:
    - text: $F = t^2$, and the two p-values are equal.
      right: true
    - text: $F = t^2$, and the p-value of $F$ is half that of $t$.
      name: one-tail
      hint: The upper tail of $F$ already covers slopes of both signs.
    - text: $F = |t|$, and the two p-values are equal.
      name: t-for-f
      hint: $F$ is a ratio of mean squares, and $t$ is a ratio of their roots.
    - text: $F = |t|$, and the p-value of $F$ is half that of $t$.
      name: t-for-f
      hint: $F$ is a ratio of mean squares, and $t$ is a ratio of their roots.
  explanation: >-
    $F = \hat{\beta}_1^2 S_{xx} / \hat{\sigma}^2 = t^2$, so these are two forms of the same test.
