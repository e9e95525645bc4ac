title: How much does concrete strength vary?
topic: estimation
level: introductory
minutes: 25
story: |
  A laboratory at {{ company }} cast {{ n }} concrete cubes with different amounts of cement, and crushed each
  one after 28 days. The engineers want to know how far strength varies between cubes of the same mix.
data:
  case: cube
  x: {name: cement, label: cement content, unit: kg/m³, values: [260, 260, 300, 300, 340, 340, 380, 380]}
  y: {name: strength, label: crushing strength, unit: MPa, decimals: 1}
  beta0: [14, 18]
  beta1: [0.075, 0.092]
  sigma: [2.6, 3.2]
show: [table]
parts:
  - b1
  - {ask: rss, points: 2}
  - df
  - {ask: sigma2, credit: {divide-by-n: 0.5, divide-by-n-1: 0.5}}
  - sigma
  - variance_divisor
