name: slope in the new units
parts:
  question: >-
    Suppose that
    {% if new_x.unit != x.unit %}the {{ x.label }} is measured in {{ new_x.unit }}, so that $x$ becomes
    ${{ converted('x', x_factor, x_offset) }}${{ ', and ' if new_y.unit != y.unit }}{% endif -%}
    {% if new_y.unit != y.unit %}the {{ y.label }} is measured in {{ new_y.unit }}, so that $y$ becomes
    ${{ converted('y', y_factor, y_offset) }}${% endif %}.
    Find the new estimate of the slope{% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    The line through the points is the same; only the scales on the axes have changed.
