name: meaning of a p-value
parts:
  question: What is the p-value in a test of a null hypothesis $H_0$ about the slope?
  options:
    - text: The probability, if $H_0$ is true, of a statistic at least as extreme as this one.
      right: true
    - text: The probability, given a statistic as extreme as this one, that $H_0$ is true.
      name: p-as-probability-of-null
      hint: What is assumed while a p-value is being calculated?
    - text: The probability, if $H_0$ is false, of a statistic at least as extreme as this one.
      name: p-under-alternative
      hint: Which hypothesis gives the statistic its $t$ distribution?
    - text: The probability, given a statistic as extreme as this one, that $H_0$ is false.
      name: p-as-probability-of-alternative
      hint: A p-value is a probability of data, not of a hypothesis.
  explanation: >-
    A p-value is calculated by assuming $H_0$, so it cannot be the probability that $H_0$ is true.
