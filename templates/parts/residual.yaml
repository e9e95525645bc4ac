name: residual
parts:
  question: >-
    In observation {{ point }}, the {{ x.label }} is {{ x.amount(x_point) }} and the {{ y.label }} is
    {{ y.amount(y_point) }}. Find its residual{{ ' on the log scale' if y.logged }}
    {%- if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This point lies {{ 'below' if residual < 0 else 'above' }} the fitted line.
