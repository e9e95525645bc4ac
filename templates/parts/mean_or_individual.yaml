name: meaning of a fitted value
parts:
  question: >-
    Suppose that the model holds. For a given {{ x.label }} $x$, what does
    $\hat{y} = \hat{\beta}_0 + \hat{\beta}_1 x$ give?
  options:
    - text: An estimate of the mean {{ y.modelled }} at that $x$.
      right: true
    - text: The exact {{ y.modelled }} of each {{ case }} with that $x$.
      name: every-individual
      hint: The model has an error term. What does it do to individual values?
    - text: The true value of the mean {{ y.modelled }} at that $x$.
      name: estimate-as-parameter
      hint: Another sample would give another line. Could both give the true value?
    - text: An estimate of the largest {{ y.modelled }} at that $x$.
      name: line-as-limit
      hint: Points lie on both sides of the fitted line.
  explanation: >-
    The line estimates the mean response; any one {{ case }} differs from that mean by a random error.
