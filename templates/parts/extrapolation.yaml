name: trust in a prediction
parts:
  question: >-
    In these data the {{ x.label }} runs from {{ x.amount(xmin) }} to {{ x.amount(xmax) }}. Someone uses the
    fitted line to predict the {{ y.label }} at {{ x.amount(at) }}. Which comment is correct?
  options:
    - text: This is interpolation, so the data give evidence on whether the line holds there.
      right: xmin <= at <= xmax
      name: extrapolation-missed
      hint: Compare the value in the question with the range that was observed.
    - text: This is extrapolation, so the data cannot tell us whether the line holds there.
      right: at < xmin or at > xmax
      name: interpolation-doubted
      hint: Compare the value in the question with the range that was observed.
    - text: This is extrapolation, but a high $R^2$ would guarantee that the line holds there.
      name: fit-excuses-extrapolation
      hint: $R^2$ describes the fit within the observed range and says nothing about what lies beyond.
    - text: This is interpolation, so the prediction will be exact for each {{ case }} there.
      name: every-individual
      hint: Even within the observed range, individual values scatter about the line.
  clear: xmin <= at <= xmax or at > xmax + 0.1 * (xmax - xmin) or at < xmin - 0.1 * (xmax - xmin)
  explanation: >-
    The value {{ x.amount(at) }} is {% if xmin <= at <= xmax %}within the observed range, where the fit of
    the line can be checked{% else %}outside the observed range, where the relationship may no longer be
    the same straight line{% endif %}.
