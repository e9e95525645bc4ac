title: One delivery, or the average delivery?
topic: intervals
level: advanced
minutes: 35
story: |
  {{ person }} manages bicycle couriers in {{ city }} and has timed {{ n }} deliveries. The accountant wants
  to know the average time for a given distance; a customer wants to know when one parcel will arrive.
data:
  n: 10
  case: delivery
  x: {name: distance, label: distance, unit: km, range: [1, 9], decimals: 1}
  y: {name: minutes, label: journey time, unit: minutes, decimals: 0, min: 3}
  beta0: [6, 9]
  beta1: [3, 3.8]
  sigma: [2.5, 3.5]
show: [sums, plot]
parts:
  - {ask: prediction, at: 7}
  - sigma
  - {ask: ci_mean, at: 7, points: 2}
  - {ask: prediction_interval, at: 7, points: 2}
  - which_interval
  - interval_width
