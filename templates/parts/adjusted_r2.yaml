name: adjusted R squared
parts:
  question: >-
    Find the adjusted $R^2$, as a proportion.
  explanation: >-
    The adjustment allows for the degree of freedom that the slope uses up, so this is a little below $R^2$.
