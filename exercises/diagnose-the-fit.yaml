title: Which assumption fails in a chemical process?
topic: diagnostics
level: advanced
minutes: 15
story: |
  {{ company }} ran a reactor {{ n }} times, at temperatures taken in a random order, and recorded how much
  product each run gave. {{ person }} has fitted a straight line. Before it is used, check its residuals.
  Your plots may show a different problem from your neighbour's, or none.
data:
  n: 60
  case: run
  randomised: true
  x: {name: temperature, label: reactor temperature, unit: °C, range: [150, 200], decimals: 0}
  y: {name: product, label: product mass, unit: kg, decimals: 1}
  beta0: [5, 15]
  beta1: [0.3, 0.4]
  sigma: [1.2, 1.8]
  fault: [none, curved, changing-variance, skewed, heavy-tails, correlated, outlier]
show: [residual-plot, qq-plot, order-plot]
parts:
  - {ask: failed_assumption, points: 2}
  - {ask: assumption_effect, points: 2}
  - error_term
