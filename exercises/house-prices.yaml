title: Reading R's summary of house prices
topic: software output
level: introductory
minutes: 15
story: |
  {{ person }}, an estate agent in {{ city }}, used R to relate the prices of recently sold houses to their
  floor areas. Answer from the output.
data:
  n: [30, 50]
  case: house
  x: {name: area, label: floor area, unit: m², range: [60, 180], decimals: 0}
  y: {name: price, label: price, unit: thousand pounds, decimals: 0, min: 60}
  beta0: [30, 60]
  beta1: [1.9, 2.6]
  sigma: [28, 38]
show: [line-plot, r-output]
parts:
  - n
  - equation
  - sigma2
  - {ask: prediction, at: [90, 150]}
  - residual_sign
  - mean_or_individual
  - intercept_meaning
