title: A confidence interval for the response to nitrogen
topic: intervals
level: intermediate
minutes: 30
story: |
  At a research farm near {{ city }}, {{ n }} plots of wheat were assigned at random to different amounts of
  nitrogen fertiliser. How much more grain does extra nitrogen yield, and how precisely is that known?
data:
  case: plot
  randomised: true
  x: {name: nitrogen, label: nitrogen rate, unit: kg/ha, values: [40, 40, 60, 60, 80, 80, 100, 100, 120, 120]}
  y: {name: yield, label: grain yield, unit: t/ha, decimals: 1}
  beta0: [4.2, 5]
  beta1: [0.016, 0.024]
  sigma: [0.35, 0.48]
show: [sums]
parts:
  - b1
  - {ask: se_b1, points: 2}
  - t_critical
  - {ask: ci_b1, points: 2}
  - interval_meaning
