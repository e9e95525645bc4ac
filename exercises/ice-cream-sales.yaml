title: Reading a scatter plot of ice cream sales
topic: first steps
level: introductory
minutes: 10
story: |
  {{ person }} runs a seafront kiosk in {{ city }}. On each of {{ n }} summer Saturdays, the kiosk noted the
  midday temperature and its takings from ice cream. No calculation is needed in this exercise.
data:
  n: 20
  case: Saturday
  x: {name: temperature, label: midday temperature, unit: °C, range: [14, 30], decimals: 0}
  y: {name: takings, label: value of sales, unit: £, decimals: 0, min: 50}
  beta0: [-140, -60]
  beta1: [24, 30]
  sigma: [40, 55]
show: [plot]
parts:
  - association
  - {ask: best_line, points: 2}
  - slope_units
  - least_squares
  - error_term
