name: prediction
parts:
  question: >-
    Use the fitted line to predict the {{ y.modelled }}{% if unit %}, in {{ unit }},{% endif %} when the
    {{ x.label }} is {{ x.amount(at) }}.
  explanation: >-
    This estimates the mean {{ y.modelled }} when the {{ x.label }} is {{ x.amount(at) }}; any one
    {{ case }} will generally differ from it{% if at < xmin or at > xmax %}, and the line is being used outside
    the observed range{% endif %}.
