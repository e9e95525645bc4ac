title: Does a new thermometer agree with the standard?
topic: tests
level: advanced
minutes: 25
story: |
  {{ company }} compared a cheap infrared thermometer with a reference instrument in {{ n }} water baths. If the
  new thermometer is right on average, the true line has intercept 0 and slope 1. R tests each coefficient
  against zero, which is only one of the two questions.
data:
  n: 13
  case: bath
  x: {name: reference, label: reference temperature, unit: °C, range: [5, 65], spacing: even, decimals: 0}
  y: {name: reading, label: infrared reading, unit: °C, decimals: 1}
  beta0: [-1.5, 1.5]
  beta1: [0.92, 1.04]
  sigma: [1, 1.4]
show: [r-output]
blank: [t_b0, p_b0]
parts:
  - t_b0
  - p_b0
  - {ask: t_b1, against: 1}
  - {ask: p_b1, against: 1}
  - {ask: conclusion, against: 1, alpha: 0.01}
