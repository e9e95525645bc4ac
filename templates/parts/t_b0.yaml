name: t statistic for the intercept
parts:
  question: >-
    Find the $t$ statistic for testing $H_0: \beta_0 = {{ against }}$.
  explanation: >-
    The estimated intercept is {{ answer.lstrip('-') }} standard errors
    {{ 'below' if t_b0 < 0 else 'above' }} {{ against }}.
