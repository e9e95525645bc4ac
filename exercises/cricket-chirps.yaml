title: Crickets, thermometers and a change of units
topic: units
level: intermediate
minutes: 20
story: |
  Crickets chirp faster on warm evenings. {{ person }} recorded the air temperature and the chirp rate of one
  cricket on each of {{ n }} evenings, and now has to report the results in other units.
data:
  n: 10
  case: evening
  x: {name: temperature, label: air temperature, unit: °C, range: [14, 28], decimals: 0}
  y: {name: chirps, label: chirp rate, unit: chirps per minute, decimals: 0}
  beta0: [-38, -26]
  beta1: [6.8, 7.6]
  sigma: [9, 13]
show: [sums]
parts:
  - {ask: equation, points: 2}
  - {ask: b1_new_units, x_unit: &fahrenheit {name: °F, factor: 1.8, offset: 32}}
  - {ask: b0_new_units, x_unit: *fahrenheit}
  - sigma2
  - {ask: sigma2_new_units, y_unit: {name: chirps per hour, factor: 60}}
  - units_effect
