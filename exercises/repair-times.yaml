title: Are repair times normal?
topic: diagnostics
level: intermediate
minutes: 15
story: |
  {{ company }} services lifts. {{ person }} has related the length of {{ n }} service visits to the number of
  floors in the building, and wants to quote a range of times for the next visit.
data:
  n: 60
  case: visit
  x: {name: floors, label: building height, unit: floors, range: [3, 24], decimals: 0}
  y: {name: minutes, label: visit length, unit: minutes, decimals: 0, min: 10}
  beta0: [55, 70]
  beta1: [3.5, 5]
  sigma: [11, 14]
  fault: [skewed, heavy-tails, none]
show: [residual-plot, qq-plot]
parts:
  - id: shape
    points: 2
    question: What does the normal Q–Q plot of the residuals show?
    options:
      - text: 'Roughly normal errors: the points stay near the line from end to end.'
        right: shows_no_fault
        name: fault-missed
        hint: Look at how far the points at each end are from the line.
      - text: 'Skew to the right: the points curve upwards, above the line at both ends.'
        right: shows_skewed
        name: skew-imagined
        hint: With skew to the right, the upper tail is long and the lower tail is short.
      - text: 'Heavy tails: the points are below the line on the left, above it on the right.'
        right: shows_heavy_tails
        name: heavy-tails-imagined
        hint: With heavy tails, the extreme residuals on both sides are far larger than normal ones.
      - text: 'Skew to the left: the points curve downwards, below the line at both ends.'
        name: skew-reversed
        hint: With skew to the left, the lower tail is long and the upper tail is short.
    needs: qq-plot
    explanation: A tail that is longer than a normal one takes the points away from zero faster than the line.
  - assumption_effect
  - non_normality_effect
