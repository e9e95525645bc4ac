name: meaning of unbiased
parts:
  question: Under the model, $\hat{\beta}_1$ is an unbiased estimator of $\beta_1$. What does that mean?
  options:
    - text: Averaged over all possible samples, $\hat{\beta}_1$ is equal to $\beta_1$.
      right: true
    - text: In each sample that could be drawn, $\hat{\beta}_1$ is equal to $\beta_1$.
      name: estimate-as-parameter
      hint: Different samples give different estimates.
    - text: As the sample grows, the variance of $\hat{\beta}_1$ shrinks to zero.
      name: bias-as-variance
      hint: Bias is about where the estimates are centred, not how widely they vary.
    - text: Exactly half of the points lie above the line with slope $\hat{\beta}_1$.
      name: bias-as-balance
      hint: Bias is a property of the method over repeated samples, not of one scatter plot.
  explanation: >-
    Unbiased means that $E(\hat{\beta}_1) = \beta_1$: any one estimate may be too high or too low, but there
    is no systematic error.
