name: a slope on the log scale
unsuitable: >-
  {% if not (x.logged or y.logged) %}it needs `transform: log` on x or y. Add that, or ask for
  slope_meaning{% endif %}
parts:
  question: >-
    According to the fitted line, what happens to the predicted {{ y.label }} when the {{ x.label }}
    {% if x.logged %}doubles{% else %}increases by {{ x.step }}{% endif %}?
  options:
    - text: >-
        {% if not y.logged %}It changes by $\hat{\beta}_1 \ln 2${% elif x.logged %}It is multiplied by
        $2^{\hat{\beta}_1}${% else %}It is multiplied by $e^{\hat{\beta}_1}${% endif %}.
      right: true
    - text: It changes by $\hat{\beta}_1$.
      name: logarithm-ignored
      hint: The line is straight on the log scale. Write down its prediction before and after the change.
    - text: It is multiplied by ${{ '2' if x.logged }}\hat{\beta}_1$.
      name: slope-as-factor
      hint: Write down the line's prediction before and after the change, and then undo any logarithm of $y$.
    - text: >-
        {% if not y.logged %}It is multiplied by $2^{\hat{\beta}_1}${% elif x.logged %}It changes by
        $\hat{\beta}_1 \ln 2${% else %}It changes by $e^{\hat{\beta}_1}${% endif %}.
      name: sum-and-product-confused
      hint: >-
        {% if y.logged %}Adding to a logarithm multiplies the quantity itself.{% else %}The response is not
        logged, so the line adds to it.{% endif %}
  explanation: >-
    {% if x.logged %}Doubling the {{ x.label }} adds $\ln 2$ to its logarithm, and so adds
    $\hat{\beta}_1 \ln 2${% else %}Each step adds $\hat{\beta}_1${% endif %} to the predicted
    {{ y.modelled }}{% if y.logged %}; adding to a logarithm multiplies the {{ y.label }} itself{% endif %}.
