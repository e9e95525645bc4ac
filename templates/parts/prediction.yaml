name: prediction
parts:
  question: >-
    Use the fitted line to predict {{ y.modelled }} when {{ x.label }} is {{ x.amount(at) }}{% if unit
    %}. Give your answer in {{ unit }}{% endif %}.
  explanation: >-
    This estimates the mean of {{ y.modelled }} when {{ x.label }} is {{ x.amount(at) }}; any one
    {{ case }} will differ from it{% if at < xmin or at > xmax %}, and the line is being used outside
    the observed range{% endif %}.
