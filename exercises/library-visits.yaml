title: Do libraries cause crime?
topic: interpretation
level: introductory
minutes: 15
story: |
  {{ person }}, a journalist, has found that towns with more library visits also record more burglaries. The
  output is for {{ n }} towns, whose populations range from about 20,000 to about 200,000.
data:
  n: [25, 35]
  case: town
  x: {name: visits, label: annual library use, unit: thousand visits, range: [50, 600], decimals: 0}
  y: {name: burglaries, label: annual burglary count, unit: burglaries, singular: burglary, decimals: 0, min: 20}
  beta0: [110, 150]
  beta1: [1.2, 1.6]
  sigma: [70, 95]
show: [line-plot, r-output]
parts:
  - b1
  - causation
  - missing_covariate
  - id: next_step
    question: Which further analysis would best address the journalist's suspicion that libraries attract crime?
    options:
      - {text: Compare library use and burglaries among towns of similar population., right: true}
      - text: Add many more towns of all sizes, so as to make the p-value smaller.
        name: sample-size-cures-bias
        hint: More towns would measure the same association more precisely. Would they explain it?
      - text: Regress library use on burglaries, to see which way round fits better.
        name: direction-from-fit
        hint: $R^2$ is the same whichever variable is the response.
      - text: Count the visits in hundreds, not thousands, to see if the slope shrinks.
        name: units-change-evidence
        hint: A change of units alters the number, but not the relationship.
    explanation: Large towns have more of both, so population must be allowed for before anything else.
