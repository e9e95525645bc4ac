title: Life expectancy and the logarithm of income
topic: transformations
level: advanced
minutes: 20
story: |
  For a course in development economics, {{ person }} compared {{ n }} regions of the world. An extra dollar
  matters more where incomes are low, so life expectancy is regressed on the logarithm of income per person.
data:
  n: 40
  case: region
  x: {name: income, label: income per person, unit: dollars, range: [1000, 60000], decimals: -2, transform: log}
  y: {name: life, label: life expectancy, unit: years, decimals: 1, max: 88}
  beta0: [27, 30]
  beta1: [4.5, 4.8]
  sigma: [2, 2.6]
show: [line-plot, r-output]
parts:
  - log_slope
  - id: tenfold
    question: >-
      One region has ten times the income per person of another. Estimate how much higher its life
      expectancy is, in years.
    formula: b1 * log(10)
    unit: years
    mistakes:
      - {name: logarithm-ignored, formula: 10 * b1, hint: 'What does multiplying by ten do to a logarithm?'}
      - {name: wrong-base, formula: b1, hint: 'The model uses natural logarithms, not those to base 10.'}
    explanation: The difference depends only on the ratio of the two incomes.
  - {ask: prediction, at: [5000, 30000]}
  - causation
