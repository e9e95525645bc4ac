title: One unusual fish
topic: diagnostics
level: intermediate
minutes: 15
story: |
  {{ person }}, a fisheries biologist, measured the length and the mercury concentration of {{ n }} pike from a
  lake near {{ city }}. One fish stands out in the plots.
data:
  n: 24
  case: fish
  x: {name: length, label: length, unit: cm, range: [35, 62], decimals: 0}
  y: {name: mercury, label: mercury concentration, unit: mg/kg, decimals: 2, min: 0.02}
  beta0: [-0.08, 0]
  beta1: [0.011, 0.013]
  sigma: [0.035, 0.045]
  fault: [outlier, leverage]
show: [line-plot, residual-plot]
parts:
  - {ask: outlier_or_leverage, points: 2}
  - id: what_next
    question: What should be done about this fish?
    options:
      - {text: 'Check its record for errors, and report the fit both with and without it.', right: true}
      - text: Delete it without comment, since it does not fit in with the other fish.
        name: deleted-unexamined
        hint: An unusual value can be correct, and can be the most informative one.
      - text: Ignore it, since one point among so many cannot affect any of the results.
        name: one-point-harmless
        hint: Least squares gives great weight to large residuals and to remote values of $x$.
      - text: Replace its measurements with the sample means, so as to keep $n$ the same.
        name: data-invented
        hint: That would put a fish that was never caught into the data.
    explanation: Readers should be able to see whether the conclusions rest on a single observation.
