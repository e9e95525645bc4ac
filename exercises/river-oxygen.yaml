title: An analysis of variance for river oxygen
topic: analysis of variance
level: intermediate
minutes: 30
story: |
  Warm water holds less oxygen. {{ person }}, an ecologist, measured the temperature and the dissolved oxygen
  in {{ n }} separate streams around {{ city }}.
data:
  n: 8
  case: stream
  x: {name: temperature, label: water temperature, unit: °C, range: [8, 18], decimals: 0}
  y: {name: oxygen, label: oxygen concentration, unit: mg/L, decimals: 1, max: 13.5}
  beta0: [12, 12.8]
  beta1: [-0.25, -0.2]
  sigma: [0.42, 0.52]
show: [table]
parts: [anova_table, f_and_t]
