title: Fixed and variable costs in a bakery
topic: intervals
level: intermediate
minutes: 20
story: |
  {{ person }} keeps the accounts of a bakery in {{ city }}, and has regressed the day's electricity cost on
  the number of batches baked, for {{ n }} days. The intercept is the fixed cost of a day, and the slope is
  the cost of one more batch.
data:
  n: 20
  case: day
  x: {name: batches, label: production, unit: batches, singular: batch, range: [0, 19], spacing: even, decimals: 0}
  y: {name: cost, label: electricity cost, unit: £, decimals: 2, min: 1}
  beta0: [16, 24]
  beta1: [2.2, 3.4]
  sigma: [2.5, 3.5]
show: [r-output]
parts:
  - intercept_meaning
  - {ask: ci_b0, level: 0.9, points: 2}
  - {ask: ci_b1, level: 0.99, points: 2}
  - id: batches_for_50
    question: >-
      At how many batches does the fitted line put the day's electricity cost at £50? Do not round to a
      whole number.
    formula: (50 - b0) / b1
    unit: batches
    mistakes:
      - {name: fixed-cost-ignored, formula: 50 / b1, hint: Part of the £50 is spent before anything is baked.}
      - {name: cost-as-output, formula: b0 + 50 * b1, hint: 'The £50 is a value of $y$, not of $x$.'}
    explanation: This solves the fitted equation for $x$.
