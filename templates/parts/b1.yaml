name: slope
parts:
  question: >-
    Find $\hat{\beta}_1$, the least squares estimate of the slope{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    Where the {{ x.modelled }} is {{ x.step }} higher, the mean {{ y.modelled }} is estimated to be
    {{ y.difference(answer.lstrip('-')) }} {{ 'lower' if b1 < 0 else 'higher' }}.
