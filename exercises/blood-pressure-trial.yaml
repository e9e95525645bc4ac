title: Does a higher dose lower blood pressure?
topic: tests
level: intermediate
minutes: 30
story: |
  In a pilot trial led by Dr {{ last_name }}, {{ n }} patients with high blood pressure were assigned at random
  to daily doses of a new drug. The response is systolic blood pressure after eight weeks. The trial was
  planned to look for a fall in blood pressure as the dose rises.
data:
  case: patient
  randomised: true
  x: {name: dose, label: dose, unit: mg, values: [0, 0, 0, 10, 10, 10, 20, 20, 20, 30, 30, 30]}
  y: {name: pressure, label: blood pressure, unit: mmHg, decimals: 0}
  beta0: [152, 160]
  beta1: [-0.95, -0.25]
  sigma: [6, 8]
show: [table]
parts:
  - b1
  - {ask: t_b1, points: 3}
  - {ask: t_critical, alternative: less}
  - {ask: conclusion, alternative: less}
  - causation
