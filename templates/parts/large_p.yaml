name: meaning of a large p-value
parts:
  question: >-
    Suppose that a study like this one gives a large p-value in the test of $H_0: \beta_1 = 0$. What would
    that show?
  options:
    - text: The data are consistent with a zero slope, though the slope need not be zero.
      right: true
    - text: The true slope is zero, so the covariate has no bearing on the mean response.
      name: null-accepted
      hint: A small or noisy study can miss a real slope.
    - text: The true slope is large, since the p-value measures the size of the effect.
      name: p-as-effect-size
      hint: A p-value measures evidence, and it is the small ones that count against $H_0$.
    - text: The data are unlikely under a zero slope, so that hypothesis is rejected.
      name: rejected-with-large-p
      hint: It is the small p-values that count against $H_0$.
  explanation: >-
    Absence of evidence is not evidence of absence; a confidence interval shows which slopes remain plausible.
