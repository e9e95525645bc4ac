name: fitted value
parts:
  question: >-
    In observation {{ point }}, the {{ x.label }} is {{ x.amount(x_point) }}. Find its fitted value,
    $\hat{y}_{ {{ point }} }${{ ', on the log scale' if y.logged }}{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    The fitted value is the height of the line at this observation's $x$.
