name: residual
parts:
  question: >-
    In observation {{ point }}, {{ x.label }} is {{ x.amount(x_point) }} and {{ y.label }} is
    {{ y.amount(y_point) }}. Find its residual{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    This point lies {{ 'below' if residual < 0 else 'above' }} the fitted line.
