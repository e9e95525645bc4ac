name: assumptions about the errors
parts:
  question: What does the simple linear regression model assume about the errors, $\epsilon_i$?
  options:
    - text: They are independent and normal, with mean 0 and the same variance at every $x$.
      right: true
    - text: They are independent and normal, with mean 0 and a variance that grows with $x$.
      name: variance-not-constant
      hint: The model has a single parameter for the variance.
    - text: They are independent and normal, with mean $\beta_0 + \beta_1 x_i$ and a fixed variance.
      name: error-as-response
      hint: That is the distribution of the response. The error is what is added to the line.
    - text: They are known once the line is fitted, because they are equal to the residuals.
      name: error-as-residual
      hint: Residuals are measured from the fitted line, and errors from the true line, which is unknown.
  explanation: >-
    The errors are independent with $\epsilon_i \sim N(0, \sigma^2)$, so that
    $E(Y_i) = \beta_0 + \beta_1 x_i$.
