name: number of observations
parts:
  question: >-
    How many observations, $n$, were used to fit the line?
  explanation: >-
    Two of the {{ answer }} observations' degrees of freedom go to the coefficients.
