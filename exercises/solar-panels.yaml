title: A whole analysis of solar panels in software
topic: inference
level: advanced
minutes: 40
story: |
  {{ person }} logged the hours of sunshine and the energy from a rooftop solar array in {{ city }} on {{ n }}
  days, chosen at random from several summers. Load the data into statistical software, fit the line, and
  work out what the array can be relied on to produce.
data:
  n: 30
  case: day
  x: {name: sunshine, label: sunshine duration, unit: hours, range: [0, 14], decimals: 1}
  y: {name: energy, label: energy output, unit: kWh, decimals: 1, min: 0.5}
  beta0: [8, 10]
  beta1: [1.2, 1.5]
  sigma: [2.1, 2.6]
show: [file]
parts:
  - {ask: equation, points: 2}
  - sigma
  - {ask: ci_mean, at: [9, 12], points: 2}
  - {ask: prediction_interval, at: [9, 12], level: 0.9, points: 2}
  - {ask: extrapolation, at: [9, 12]}
