name: regression sum of squares
parts:
  question: >-
    Find the regression sum of squares, $\mathrm{SS}_{\mathrm{reg}} = \sum (\hat{y}_i - \bar{y})^2$.
  explanation: >-
    This is the variation in {{ y.modelled }} that the line explains.
