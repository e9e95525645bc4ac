title: When R squared is nearly zero
topic: diagnostics
level: intermediate
minutes: 15
story: |
  An office block in {{ city }} is both heated and cooled by electricity. {{ person }} regressed its daily
  electricity use on the outdoor temperature for {{ n }} working days, chosen at random from one year, and
  reported that "the weather makes no difference".
data:
  n: 40
  case: day
  x: {name: temperature, label: outdoor temperature, unit: °C, range: [0, 30], decimals: 1}
  y: {name: electricity, label: electricity use, unit: kWh, decimals: 0}
  beta0: [800, 950]
  beta1: [-1.5, 1.5]
  sigma: [40, 55]
  fault: curved
  curve: u
  require: r2 < 0.05
show: [line-plot, r-output]
parts: [association, r2_near_zero, assumption_effect]
