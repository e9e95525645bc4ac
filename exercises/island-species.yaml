title: A power law for species on islands
topic: transformations
level: advanced
minutes: 30
story: |
  Ecologists often find that the number of species $S$ on an island of area $A$ follows $S = cA^z$, with $z$
  near 0.25. Taking logarithms gives a straight line whose slope is $z$. {{ person }} surveyed the plants on
  {{ n }} islands. Use statistical software, with natural logarithms of both variables.
data:
  n: 25
  case: island
  x: {name: area, label: area, unit: km², range: [0.5, 2000], decimals: 1, transform: log}
  y: {name: species, label: number of species, decimals: 0, transform: log}
  beta0: [3.6, 4.2]
  beta1: [0.2, 0.36]
  sigma: [0.22, 0.3]
show: [file, plot]
parts:
  - {ask: equation, points: 2}
  - log_slope
  - {ask: ci_b1, points: 2}
  - {ask: interval_test, against: 0.25}
  - {ask: back_transformed, at: 100}
