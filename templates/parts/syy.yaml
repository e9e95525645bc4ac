name: total sum of squares
parts:
  question: >-
    Find the total sum of squares, $S_{yy} = \sum (y_i - \bar{y})^2$.
  explanation: >-
    This is all the variation in {{ y.modelled }}, before any is explained by the line.
