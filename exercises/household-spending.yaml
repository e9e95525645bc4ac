title: Richer households vary more
topic: diagnostics
level: intermediate
minutes: 15
story: |
  {{ person }}, an economist, surveyed {{ n }} households in {{ city }} about their weekly income and their
  weekly spending on leisure.
data:
  n: 60
  case: household
  x: {name: income, label: weekly income, unit: £, range: [300, 1500], decimals: -1}
  y: {name: leisure, label: leisure spending, unit: £, decimals: 0, min: 0}
  beta0: [2, 10]
  beta1: [0.09, 0.12]
  sigma: [16, 21]
  fault: changing-variance
show: [line-plot, residual-plot, r-output]
parts:
  - b1
  - failed_assumption
  - changing_variance_effect
  - id: interval_at_the_top
    question: >-
      The usual 95% prediction interval is calculated for a household with one of the highest incomes.
      What should you expect of it?
    options:
      - {text: 'It is too narrow, so it covers fewer than 95% of such households.', right: true}
      - text: It is too wide, so it covers more than 95% of such households.
        name: spread-reversed
        hint: Is the scatter at high incomes larger or smaller than the average scatter?
      - text: It is about right, because the slope is estimated without bias.
        name: standard-errors-trusted
        hint: The centre of the interval is sound. Its width rests on one variance for all incomes.
      - text: It is about right, because the sample is large enough to be safe.
        name: sample-size-cures-bias
        hint: More data would not make the scatter the same at all incomes.
    explanation: >-
      The single estimate $\hat{\sigma}$ averages over all incomes, so it understates the scatter where that is largest.
