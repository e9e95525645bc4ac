title: Revision and test marks, step by step
topic: first steps
level: introductory
minutes: 20
story: |
  {{ person }}, a tutor, asked {{ n }} students how long they had spent revising for a test that was marked
  out of 100. Build up the least squares line one step at a time.
data:
  n: 5
  case: student
  x: {name: hours, label: revision time, unit: hours, range: [1, 15], decimals: 0}
  y: {name: mark, label: test score, unit: marks, decimals: 0, min: 0, max: 100}
  beta0: [32, 42]
  beta1: [2.2, 3.2]
  sigma: [5, 7]
  require: b1 > 0.5
show: [table]
parts: [xbar, ybar, sxx, sxy, b1, b0, slope_meaning]
