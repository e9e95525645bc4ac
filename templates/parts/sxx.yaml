name: Sxx
parts:
  question: >-
    Find $S_{xx} = \sum (x_i - \bar{x})^2$.
  explanation: >-
    The more spread out {{ x.modelled }} is, the more precisely the slope can be estimated.
