name: precision of the slope
parts:
  question: >-
    Suppose that the model holds at every $x$, with the same $\sigma^2$. Which change to the study would
    halve the standard deviation of $\hat{\beta}_1$?
  options:
    - text: Placing each value of $x$ twice as far from $\bar{x}$.
      right: true
    - text: Placing each value of $x$ half as far from $\bar{x}$.
      name: spread-reversed
      hint: Is a line held more firmly by points that are close together or far apart?
    - text: Taking twice as many observations at each $x$.
      name: root-forgotten
      hint: That halves the variance. What does it do to the standard deviation?
    - text: Increasing each value of $x$ by the same amount.
      name: shift-as-spread
      hint: Does that change the spread of $x$ about its mean?
  explanation: >-
    The standard deviation is $\sigma / \sqrt{S_{xx}}$, and doubling every distance from $\bar{x}$
    multiplies $S_{xx}$ by four.
