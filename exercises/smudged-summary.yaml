title: Restoring a smudged printout
topic: software output
level: intermediate
minutes: 20
story: |
  {{ person }}, a sports scientist, related the resting heart rates of {{ n }} adults to the exercise that they
  take in a week. Coffee has been spilt on the only printout. Recover the missing numbers from the rest.
data:
  n: [14, 20]
  case: adult
  x: {name: exercise, label: weekly exercise, unit: hours, range: [0, 10], decimals: 1}
  y: {name: pulse, label: resting heart rate, unit: beats per minute, decimals: 0, min: 42}
  beta0: [74, 80]
  beta1: [-2, -1.2]
  sigma: [5, 6.5]
show: [r-output]
blank: [se_b0, t_b1, p_b1, df, adjusted_r2, f]
parts: [df, se_b0, t_b1, p_b1, f, adjusted_r2]
