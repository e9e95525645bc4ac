name: error variance in the new units
parts:
  question: >-
    Suppose that
    {% if new_x.unit != x.unit %}the {{ x.label }} is measured in {{ new_x.unit }}, so that $x$ becomes
    ${{ converted('x', x_factor, x_offset) }}${{ ', and ' if new_y.unit != y.unit }}{% endif -%}
    {% if new_y.unit != y.unit %}the {{ y.label }} is measured in {{ new_y.unit }}, so that $y$ becomes
    ${{ converted('y', y_factor, y_offset) }}${% endif %}.
    Find the new value of $\hat{\sigma}^2${% if unit %}, in {{ unit }}{% endif %}.
  explanation: >-
    Every residual is multiplied by the factor for $y$, so the variance is multiplied by its square; $x$
    plays no part.
