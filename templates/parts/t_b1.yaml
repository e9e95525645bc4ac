name: t statistic for the slope
parts:
  question: >-
    Find the $t$ statistic for testing $H_0: \beta_1 = {{ against }}$.
  explanation: >-
    The estimated slope is {{ answer.lstrip('-') }} standard errors
    {{ 'below' if t_b1 < 0 else 'above' }} {{ against }}.
