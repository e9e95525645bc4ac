title: Bacterial growth on a log scale
topic: transformations
level: advanced
minutes: 25
story: |
  {{ person }}, a microbiologist, inoculated {{ n }} flasks of broth in the same way, and counted the bacteria
  in each after a different time. Growth is roughly exponential, so the line is fitted to the natural
  logarithm of the count.
data:
  n: 12
  case: flask
  x: {name: hours, label: incubation time, unit: hours, range: [0.5, 6], spacing: even, decimals: 1}
  y: {name: count, label: cell count, unit: cells/µL, decimals: 0, transform: log}
  beta0: [3.6, 4.4]
  beta1: [0.5, 0.8]
  sigma: [0.15, 0.25]
show: [line-plot, r-output]
parts:
  - log_slope
  - {ask: prediction, at: [2, 5]}
  - {ask: back_transformed, at: [2, 5]}
  - id: doubling_time
    points: 2
    question: Estimate the time, in hours, that the cell count takes to double.
    formula: log(2) / b1
    unit: hours
    mistakes:
      - {name: two-not-logged, formula: 2 / b1, hint: 'Doubling the count adds $\ln 2$, not 2, to its logarithm.'}
      - {name: wrong-base, formula: log(2) / log(10) / b1, hint: The model uses natural logarithms.}
    explanation: Under exponential growth the doubling time is the same from any starting count.
