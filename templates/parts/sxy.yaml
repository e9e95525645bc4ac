name: Sxy
parts:
  question: >-
    Find $S_{xy} = \sum (x_i - \bar{x})(y_i - \bar{y})$.
  explanation: >-
    Its sign is the sign of the slope.
