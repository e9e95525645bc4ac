name: parameter and estimate
parts:
  question: >-
    Suppose that the study is repeated with a new sample from the same population. What happens to
    $\beta_1$ and $\hat{\beta}_1$?
  options:
    - text: $\beta_1$ stays the same, but $\hat{\beta}_1$ is likely to change.
      right: true
    - text: $\hat{\beta}_1$ stays the same, but $\beta_1$ is likely to change.
      name: hats-swapped
      hint: The hat marks the value that is calculated from a sample.
    - text: Both $\beta_1$ and $\hat{\beta}_1$ are likely to change.
      name: parameter-as-random
      hint: One of the two describes the population, which has not changed.
    - text: Both $\beta_1$ and $\hat{\beta}_1$ are sure to stay the same.
      name: estimate-as-parameter
      hint: One of the two is calculated from the sample, which has changed.
  explanation: >-
    The parameter $\beta_1$ is a fixed, unknown feature of the population; the estimate $\hat{\beta}_1$
    varies from sample to sample.
