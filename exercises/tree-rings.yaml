title: Estimates, parameters and the age of oaks
topic: properties of estimators
level: intermediate
minutes: 20
story: |
  {{ person }} took cores from {{ n }} oaks, chosen at random in a forest near {{ city }}, and counted the
  rings. The aim is to judge the age of other oaks in the forest from a tape measure alone.
data:
  n: 10
  case: oak
  x: {name: diameter, label: trunk diameter, unit: cm, range: [20, 80], spacing: normal, decimals: 0}
  y: {name: age, label: age, unit: years, decimals: 0, min: 10}
  beta0: [32, 40]
  beta1: [1.6, 1.9]
  sigma: [12, 15]
show: [sums]
parts: [b1, sigma2, parameter_or_estimate, unbiasedness, slope_variance, se_b1]
