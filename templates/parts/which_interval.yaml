name: choice of interval
parts:
  question: >-
    You want a range that is likely to contain the {{ y.modelled }} of one new {{ case }} whose
    {{ x.label }} is known. Which interval do you need?
  options:
    - text: A prediction interval, which is wider than the confidence interval for the mean.
      right: true
    - text: A prediction interval, which is narrower than the confidence interval for the mean.
      name: widths-reversed
      hint: Is one value easier or harder to pin down than an average?
    - text: A confidence interval for the mean, which is narrower than the prediction interval.
      name: mean-for-prediction
      hint: That interval allows only for uncertainty in the line. One {{ case }} also scatters about it.
    - text: A confidence interval for the mean, which is wider than the prediction interval.
      name: mean-for-prediction
      hint: That interval allows only for uncertainty in the line. One {{ case }} also scatters about it.
  explanation: >-
    A prediction interval allows both for uncertainty in the line and for the scatter of individual values
    about it.
