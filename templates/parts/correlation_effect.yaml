name: effect of correlated errors
parts:
  question: >-
    Suppose that $x$ increases steadily with time, and that each error is positively correlated with the one
    before. What is the main danger in the usual analysis of the slope?
  options:
    - text: Its standard error tends to be too small, so the evidence is overstated.
      right: true
    - text: Its standard error tends to be too large, so the evidence is understated.
      name: information-overrated
      hint: Do similar neighbours carry more or less information than independent observations?
    - text: Its estimate tends to be too large, so the trend is exaggerated on average.
      name: any-fault-biases
      hint: &unbiased Unbiasedness needs only errors whose mean is zero at every $x$.
    - text: Its estimate tends to be too small, so the trend is diluted on average.
      name: any-fault-biases
      hint: *unbiased
  explanation: >-
    Neighbouring observations partly repeat each other, so the data hold less information than the usual
    formulae assume.
