title: Sleep, reaction time and what a p-value means
topic: tests
level: intermediate
minutes: 15
story: |
  {{ person }}, a psychology student, asked {{ n }} volunteers how long they had slept the night before, and
  then measured their reaction times on a computer.
data:
  n: [18, 26]
  case: volunteer
  x: {name: sleep, label: time asleep, unit: hours, range: [4, 9.5], decimals: 1}
  y: {name: reaction, label: reaction time, unit: ms, decimals: 0}
  beta0: [370, 400]
  beta1: [-16, -2]
  sigma: [22, 28]
show: [r-output]
parts:
  - p_b1
  - conclusion
  - id: one_sided
    ask: p_b1
    alternative: less
  - p_meaning
  - large_p
