title: A trend in monthly groundwater levels
topic: diagnostics
level: advanced
minutes: 15
story: |
  {{ person }}, a hydrologist, measured the depth to the water in a borehole near {{ city }} once a month for
  {{ n }} months, and fitted a straight line to see whether the water table is falling.
data:
  n: 48
  case: month
  x: {name: month, label: time since the start, unit: months, range: [1, 48], spacing: even, decimals: 0}
  y: {name: depth, label: depth to water, unit: m, decimals: 2}
  beta0: [11, 16]
  beta1: [0.015, 0.03]
  sigma: [0.3, 0.45]
  fault: correlated
show: [line-plot, order-plot, r-output]
parts:
  - {ask: b1_new_units, y_unit: {name: cm, factor: 100}}
  - failed_assumption
  - correlation_effect
  - {ask: extrapolation, at: 120}
