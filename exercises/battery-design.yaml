title: Standard errors and the design of a battery test
topic: properties of estimators
level: intermediate
minutes: 30
story: |
  An engineer at {{ company }} assigned {{ n }} identical batteries at random to cabinets at different
  temperatures, and timed how long each one kept a lamp alight. A second, more precise test is being planned.
data:
  case: battery
  randomised: true
  x: {name: temperature, label: cabinet temperature, unit: °C, values: [0, 0, 10, 10, 20, 20, 30, 30]}
  y: {name: hours, label: running time, unit: hours, decimals: 1}
  beta0: [14, 18]
  beta1: [0.3, 0.38]
  sigma: [2.6, 3.2]
show: [table]
parts: [equation, sigma2, se_b1, se_b0, intercept_meaning, intercept_variance, slope_precision]
