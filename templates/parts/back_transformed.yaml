name: prediction on the original scale
parts:
  question: >-
    Use the fitted line to predict {{ y.label }} itself{% if unit %}, in {{ unit }}{% endif %}, when
    {{ x.label }} is {{ x.amount(at) }}.
  explanation: >-
    Undoing the logarithm estimates the median of {{ y.label }}, which is a little below its mean.
