title: Sprint speed, long jump and correlation
topic: correlation
level: introductory
minutes: 20
story: |
  {{ person }} coaches a junior athletics squad in {{ city }}. Each of {{ n }} athletes ran 100 m and took a
  long jump on the same afternoon.
data:
  n: 10
  case: athlete
  x: {name: sprint, label: sprint time, unit: seconds, range: [11.5, 15], decimals: 1}
  y: {name: jump, label: jump distance, unit: m, decimals: 2}
  beta0: [11.6, 12.2]
  beta1: [-0.54, -0.5]
  sigma: [0.31, 0.37]
show: [sums, plot]
parts: [sxx, syy, sxy, r, r2, r2_meaning]
