name: the least squares equations
parts:
  question: >-
    The least squares estimates are found by setting both partial derivatives of
    $\mathrm{SS}(\beta_0, \beta_1)$ to zero. With residuals $e_i = y_i - \hat{y}_i$, which two equations result?
  options:
    - text: $\sum e_i = 0$ and $\sum x_i e_i = 0$
      right: true
    - text: $\sum e_i = 0$ and $\sum y_i e_i = 0$
      name: variables-swapped
      hint: By the chain rule, differentiating with respect to $\beta_1$ brings out what multiplies it.
    - text: $\sum e_i^2 = 0$ and $\sum x_i e_i = 0$
      name: minimum-as-zero
      hint: The derivatives are zero at the minimum. The sum of squares itself need not be.
    - text: $\sum e_i^2 = 0$ and $\sum y_i e_i = 0$
      name: minimum-as-zero
      hint: The derivatives are zero at the minimum. The sum of squares itself need not be.
  explanation: >-
    The derivatives are $-2 \sum e_i$ and $-2 \sum x_i e_i$; the first equation puts the line through
    $(\bar{x}, \bar{y})$.
