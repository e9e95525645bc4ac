# An exercise for grader. See one variant with `grader preview FILE`, and audit it with
# `grader check FILE` before you hand it out. docs/exercises.md describes every key.

title: Revision and exam marks
story: |                  # Markdown with $LaTeX$; person, city and company are made up for each student
  {{ person }}, a tutor in {{ city }}, asked {{ n }} students how long they had revised
  for an exam, and recorded their marks.
data:
  n: 10                   # n, beta0, beta1, sigma and at: a number, or [low, high] drawn for each student
  case: student           # what one row is
  x: {name: hours, label: revision time, unit: hours, range: [2, 20], decimals: 0}
  y: {name: mark, label: exam mark, unit: marks, decimals: 0, min: 0, max: 100}
  beta0: [32, 40]         # the true intercept
  beta1: [1.5, 2.1]       # the true slope
  sigma: [7, 9]           # the true standard deviation of the errors
  # For real data, keep only the names, labels and units, and add `file: marks.csv`.
show: [table]             # or any of: sums, plot, line-plot, residual-plot, qq-plot, order-plot, r-output, anova, file
parts:                    # a part's id is its `ask`, unless `id` is given; `points` defaults to 1
  - ask: b1
  - ask: b0
  - {ask: sigma2, points: 2}
  - {ask: prediction, at: [5, 18]}
  # `grader list --questions` shows all that you can ask.
  # - {ask: ci_b1, level: 0.9}
  # - {ask: prediction, at: 12, id: typical, question: "Predict the mark after {{ at }} hours."}
  # A fair band is derived for each student. To replace it: `tolerance: {absolute: 0.01}`.
