name: critical value of t
parts:
  question: >-
    Find the critical value $t^{*}$ for {% if alternative == 'two-sided' %}a {{ percent(level) }}
    confidence interval for the slope{% else %}a one-sided test of the slope at the
    {{ percent(1 - level) }} level{% endif %}. Give it as a positive number.
  explanation: >-
    The error variance was estimated, so the value comes from the $t$ distribution with $n - 2$ degrees
    of freedom.
