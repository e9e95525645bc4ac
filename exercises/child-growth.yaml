title: How fast do young children gain weight?
topic: inference
level: intermediate
minutes: 35
story: |
  {{ person }}, a health visitor in {{ city }}, weighed {{ n }} children aged between six months and five
  years, each on one occasion. A leaflet for parents says that children of these ages gain 0.18 kg a month
  on average. Use statistical software to fit the line and to examine that claim.
data:
  n: 185
  case: child
  x: {name: age, label: age, unit: months, range: [6, 60], decimals: 0}
  y: {name: wt, label: weight, unit: kg, decimals: 1, min: 4}
  beta0: [6.9, 7.5]
  beta1: [0.165, 0.195]
  sigma: [1.1, 1.4]
show: [file, plot]
parts:
  - ask: b1
  - ask: b0
  - ask: slope_meaning
  - ask: sigma2
  - ask: se_b1
  - ask: se_b0
  - {ask: ci_b1, level: 0.95, points: 2}
  - {ask: t_b1, against: 0.18}
  - {ask: p_b1, against: 0.18}
  - {ask: conclusion, against: 0.18}
  - ask: r2
  - ask: f
