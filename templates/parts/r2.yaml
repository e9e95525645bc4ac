name: R squared
parts:
  question: >-
    Find $R^2$, the coefficient of determination, as a proportion.
  explanation: >-
    The line explains this share of the variation in {{ y.modelled }}.
