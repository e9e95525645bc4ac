name: sum of squares of the line
parts:
  question: >-
    Find the sum of squares $\mathrm{SS}(\beta_0, \beta_1) = \sum (y_i - \beta_0 - \beta_1 x_i)^2$ for
    the line $y = {{ line(intercept, slope) }}$.
  explanation: >-
    The least squares line has a smaller sum of squares than this, or any other, line.
