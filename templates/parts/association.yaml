name: direction and strength
parts:
  question: Which best describes the linear association between {{ x.modelled }} and {{ y.modelled }}?
  options:
    - text: Strong and positive, with a correlation nearer to $1$ than to $0$.
      right: r >= 0.5
      name: association-misread
      hint: Do the points lie close to a line that rises from left to right?
    - text: Strong and negative, with a correlation nearer to $-1$ than to $0$.
      right: r <= -0.5
      name: association-misread
      hint: Do the points lie close to a line that falls from left to right?
    - text: Weak or absent, with a correlation nearer to $0$ than to $\pm 1$.
      right: abs(r) < 0.5
      name: association-missed
      hint: Strength is how closely the points follow a sloping line, whichever way it slopes.
  clear: abs(r) >= 0.75 or abs(r) <= 0.25
  needs: [plot, line-plot, table, sums, file, r-output]
  explanation: >-
    The correlation is {{ r | round(2) }}: its sign gives the direction, and its size the strength.
