title: Birth weight and gestational age
topic: estimation
level: introductory
minutes: 25
story: |
  {{ person }}, a midwife in {{ city }}, recorded the gestational age and birth weight of {{ n }} babies
  and wants to describe how weight at birth depends on the length of the pregnancy.
data:
  n: 10
  case: baby
  x: {name: ga, label: gestational age, unit: weeks, range: [34, 42], decimals: 0}
  y: {name: weight, label: birth weight, unit: kg, decimals: 2, min: 0.5}
  beta0: [-5.4, -4.8]
  beta1: [0.21, 0.23]
  sigma: [0.25, 0.4]
show: [table]
parts:
  - ask: b1
  - ask: b0
  - {ask: sigma2, points: 2}
  - {ask: prediction, at: 41}
