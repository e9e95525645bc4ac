title: Air temperature on a mountain, from sums
topic: estimation
level: introductory
minutes: 20
story: |
  On one summer morning, {{ person }} collected readings from {{ n }} weather stations at different heights
  in a mountain range. The readings have already been added up for you.
data:
  n: 10
  case: station
  x: {name: altitude, label: altitude, unit: km, range: [0.6, 2.4], decimals: 1}
  y: {name: temperature, label: air temperature, unit: °C, decimals: 1}
  beta0: [22, 26]
  beta1: [-7, -6]
  sigma: [1.4, 1.9]
show: [sums]
parts:
  - sxx
  - sxy
  - {ask: equation, points: 2}
  - {ask: prediction, at: [1, 4.5]}
  - {ask: extrapolation, at: [1, 4.5]}
