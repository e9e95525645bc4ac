name: prediction on the original scale
parts:
  question: >-
    Use the fitted line to predict the {{ y.label }} itself{% if unit %}, in {{ unit }},{% endif %} when the
    {{ x.label }} is {{ x.amount(at) }}. Undo the logarithm, with no correction for bias.
  explanation: >-
    Undoing the logarithm estimates the median {{ y.label }}, which is below the mean.
