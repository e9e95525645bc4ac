name: residual sum of squares
parts:
  question: >-
    Find the residual sum of squares, $\mathrm{RSS} = \sum (y_i - \hat{\beta}_0 - \hat{\beta}_1 x_i)^2$.
  explanation: >-
    This is the variation in {{ y.modelled }} that the line leaves unexplained.
