title: Which line fits a stretched spring?
topic: least squares
level: introductory
minutes: 25
story: |
  In a school laboratory, {{ person }} hung {{ n }} different loads from a spring and measured its length
  each time. A classmate drew a line through the points by eye. Can least squares do better?
data:
  case: measurement
  x: {name: load, label: load, unit: N, values: [0, 1, 2, 3, 4, 5]}
  y: {name: length, label: spring length, unit: cm, decimals: 1}
  beta0: [6, 9]
  beta1: [0.65, 0.9]
  sigma: [0.3, 0.45]
show: [table, plot]
parts:
  - {ask: ss_line, points: 2}
  - {ask: equation, points: 2}
  - {ask: rss, points: 2}
  - normal_equations
  - intercept_meaning
