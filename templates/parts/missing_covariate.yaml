name: a second covariate
parts:
  question: >-
    Suppose that a second variable, which is not in the model, affects the {{ y.label }} and is correlated
    with the {{ x.label }}. What follows for the fitted slope?
  options:
    - text: It mixes any effect of $x$ with part of the effect of the second variable.
      right: true
    - text: It still estimates the effect of $x$ with the second variable held fixed.
      name: others-held-fixed
      hint: A regression holds fixed only the variables that are in it.
    - text: It can mislead in a small sample, but a large one separates the two effects.
      name: sample-size-cures-bias
      hint: More data make the estimate more precise. Do they change what is being estimated?
    - text: It is sure to be closer to zero than the effect of $x$ on its own would be.
      name: bias-has-one-direction
      hint: The direction depends on how the second variable is related to $x$ and to $y$.
  explanation: >-
    With one covariate, the slope takes the credit for anything that moves with $x$; separating the effects
    needs a model with both variables.
