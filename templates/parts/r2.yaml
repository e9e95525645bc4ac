name: R squared
parts:
  question: >-
    Find $R^2$, the coefficient of determination, as a proportion.
  explanation: >-
    The line explains about {{ percent(r2 | round(3)) }} of the variation in {{ y.modelled }}.
