name: the least squares criterion
parts:
  question: Among all straight lines, what does the least squares line make as small as possible?
  options:
    - text: The sum of the squared vertical distances from the points to the line.
      right: true
    - text: The sum of the squared horizontal distances from the points to the line.
      name: x-on-y
      hint: The line is there to predict $y$. In which direction are its errors measured?
    - text: The sum of the squared perpendicular distances from the points to the line.
      name: perpendicular-distances
      hint: The criterion compares each $y_i$ with the height of the line at the same $x_i$.
    - text: The sum of the absolute vertical distances from the points to the line.
      name: not-squared
      hint: That is a different criterion, and in general it gives a different line.
  explanation: >-
    The estimates minimise $\mathrm{SS}(\beta_0, \beta_1) = \sum (y_i - \beta_0 - \beta_1 x_i)^2$.
