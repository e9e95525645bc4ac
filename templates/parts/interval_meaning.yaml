name: meaning of a confidence interval
parts:
  question: >-
    Suppose that the model holds. What does the confidence level of an interval for the slope describe?
  options:
    - text: The proportion of repeated samples whose own interval would contain the true slope.
      right: true
    - text: The proportion of repeated samples whose estimate would fall inside this interval.
      name: interval-for-estimates
      hint: This interval is centred on one estimate, which may itself be far from the true slope.
    - text: The proportion of the observed points that lie between the two ends of this interval.
      name: interval-for-data
      hint: The interval is for a parameter, not for the observations.
    - text: The proportion of the time that the true slope, as it varies, spends in this interval.
      name: parameter-as-random
      hint: The true slope is fixed. What changes from sample to sample?
  explanation: >-
    The level is a property of the method: the interval changes from sample to sample, and the true slope
    does not.
