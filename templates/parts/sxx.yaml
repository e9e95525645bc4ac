name: Sxx
parts:
  question: >-
    Find $S_{xx} = \sum (x_i - \bar{x})^2$.
  explanation: >-
    The more spread out the values of $x$ are, the more precisely the slope can be estimated.
