name: p-value for the intercept
parts:
  question: >-
    Find the p-value for testing $H_0: \beta_0 = {{ against }}$ against
    $H_1: \beta_0 {{ relation }} {{ against }}$.
  explanation: >-
    If $H_0$ were true, this would be the probability of a statistic at least as extreme as the one
    observed.
