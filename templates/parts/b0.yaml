name: intercept
parts:
  question: >-
    Find $\hat{\beta}_0$, the least squares estimate of the intercept{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    {% set zero = 1 if x.logged else 0 %}
    This is the height of the line where the {{ x.label }} is {{ x.amount(zero) }}
    {%- if xmin > zero or xmax < zero %}, which is outside the observed range, so it need not describe any
    real {{ case }}{% endif %}.
