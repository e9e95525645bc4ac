title: Residuals in used car prices
topic: least squares
level: introductory
minutes: 20
story: |
  {{ person }} wants to buy a small hatchback, and has noted the age and asking price of {{ n }} cars of the
  same model that are for sale near {{ city }}. A car that is cheap for its age may be a bargain.
data:
  n: 8
  case: car
  x: {name: age, label: age, unit: years, range: [1, 9], decimals: 0}
  y: {name: price, label: asking price, unit: £, decimals: -2, min: 1000}
  beta0: [13000, 15000]
  beta1: [-950, -800]
  sigma: [1000, 1300]
show: [table]
parts:
  - {ask: equation, points: 2}
  - slope_meaning
  - {ask: fitted, point: 3}
  - {ask: residual, point: 3}
