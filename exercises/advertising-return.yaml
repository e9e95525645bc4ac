title: Does advertising pay for itself?
topic: tests
level: intermediate
minutes: 20
story: |
  {{ company }} assigned advertising budgets at random to {{ n }} similar sales regions for one month. The
  firm keeps a quarter of its sales as profit, so advertising pays for itself only if each extra pound
  brings in more than £4 of sales.
data:
  n: 16
  case: region
  randomised: true
  x: {name: budget, label: advertising budget, unit: thousand pounds, range: [2, 17], spacing: even, decimals: 0}
  y: {name: sales, label: value of sales, unit: thousand pounds, decimals: 0}
  beta0: [110, 150]
  beta1: [3.8, 6.4]
  sigma: [9, 12]
show: [line-plot, r-output]
parts:
  - {ask: t_b1, against: 4, alternative: greater}
  - {ask: p_b1, against: 4, alternative: greater}
  - {ask: conclusion, against: 4, alternative: greater}
  - id: profit
    question: >-
      Estimate the extra profit, in pounds and before the cost of the advertising is taken off, from
      spending £2,000 more on advertising in a region.
    formula: 2000 * b1 / 4
    unit: £
    mistakes:
      - {name: sales-as-profit, formula: 2000 * b1, hint: This is the extra sales. Only part of it is profit.}
      - {name: left-in-thousands, formula: 2 * b1 / 4, hint: This is in thousands of pounds.}
    explanation: Set this against the £2,000 that the advertising costs.
