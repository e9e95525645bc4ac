name: intercept in the new units
parts:
  question: >-
    Suppose that
    {% if new_x.unit != x.unit %}the {{ x.label }} is measured in {{ new_x.unit }}, so that $x$ becomes
    ${{ converted('x', x_factor, x_offset) }}${{ ', and ' if new_y.unit != y.unit }}{% endif -%}
    {% if new_y.unit != y.unit %}the {{ y.label }} is measured in {{ new_y.unit }}, so that $y$ becomes
    ${{ converted('y', y_factor, y_offset) }}${% endif %}.
    Find the new estimate of the intercept{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    The intercept is the height of the line, in the new units of $y$, where the new $x$ is 0.
