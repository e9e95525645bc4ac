name: residual degrees of freedom
parts:
  question: >-
    How many residual degrees of freedom are there?
  explanation: >-
    Estimating the intercept and the slope uses up two degrees of freedom.
