name: best of three lines
parts:
  question: Which of these three lines fits the data best, by the sum of squares criterion?
  options:
    - text: $y = {{ line(intercept_a, slope_a) }}$
      right: ss_line_a < ss_line_b and ss_line_a < ss_line_c
      name: larger-sum-of-squares
      hint: &hint Compare the vertical distances from the points to each line. Large ones count most.
    - text: $y = {{ line(intercept_b, slope_b) }}$
      right: ss_line_b < ss_line_a and ss_line_b < ss_line_c
      name: larger-sum-of-squares
      hint: *hint
    - text: $y = {{ line(intercept_c, slope_c) }}$
      right: ss_line_c < ss_line_a and ss_line_c < ss_line_b
      name: larger-sum-of-squares
      hint: *hint
  clear: >-
    (1.8 * ss_line_a < ss_line_b and 1.8 * ss_line_a < ss_line_c) or
    (1.8 * ss_line_b < ss_line_a and 1.8 * ss_line_b < ss_line_c) or
    (1.8 * ss_line_c < ss_line_a and 1.8 * ss_line_c < ss_line_b)
  needs: [plot, line-plot, table, sums, file]
  explanation: >-
    The sum of squares is {{ ss_line_a }} for $y = {{ line(intercept_a, slope_a) }}$,
    {{ ss_line_b }} for $y = {{ line(intercept_b, slope_b) }}$ and {{ ss_line_c }} for
    $y = {{ line(intercept_c, slope_c) }}$; the smallest marks the best fit.
