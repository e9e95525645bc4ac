name: conclusion of the test
parts:
  question: >-
    Test $H_0: \beta_1 = {{ against }}$ against $H_1: \beta_1 {{ relation }} {{ against }}$ at the
    {{ percent(alpha) }} significance level. What do you conclude?
  options:
    - text: >-
        Reject $H_0$: the data give sufficient evidence that $\beta_1 {{ relation }} {{ against }}$.
      right: p_b1 < alpha
      name: rejected-with-large-p
      hint: Only a p-value below the significance level counts against the null hypothesis.
    - text: >-
        Do not reject $H_0$: there is too little evidence that $\beta_1 {{ relation }} {{ against }}$.
      right: p_b1 >= alpha
      name: kept-with-small-p
      hint: A p-value below the significance level is evidence against the null hypothesis, not for it.
  clear: p_b1 < alpha / 1.3 or p_b1 > alpha * 1.3
  explanation: >-
    {% if by_hand %}With tables, {% if alternative == 'two-sided' %}$|t| = {{ t_b1 | abs }}${% else -%}
    $t = {{ t_b1 }}${% endif %} is
    {{ 'above' if (p_b1 < alpha) != (alternative == 'less') else 'below' }} the critical value
    ${{ t_cutoff }}$ of $t_{ {{ df }} }$; equivalently, the{% else %}The{% endif %}
    p-value is {{ 'below' if p_b1 < alpha else 'above' }} {{ alpha }}, so we
    {% if p_b1 < alpha %}reject $H_0${% else %}do not reject $H_0$, which is not the same as showing
    that it is true{% endif %}.
