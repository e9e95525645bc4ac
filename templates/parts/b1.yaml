name: slope
parts:
  question: >-
    Find $\hat{\beta}_1$, the least squares estimate of the slope{% if unit %}, in {{ unit }}{% endif
    %}.
  explanation: >-
    When {{ x.modelled }} is higher by {{ x.step }}, the mean of {{ y.modelled }} is estimated to be
    {{ 'lower' if b1 < 0 else 'higher' }} by
    {{ with_unit(answer.lstrip('-'), '' if y.logged else y.unit) }}.
