# Why a mark was given. `parts` names earlier parts; `figures` and `floor` come from the rule on the sheet.
correct: Correct.
correct-bound: Correct. The p-value is below this bound.
blank: No answer was given.
wrong: This is outside the range that correct working can reach, and matches no mistake that we know.
wrong-choice: This is not the right option.
wrong-centre: The width of the interval is right, but its centre is not.
wrong-width: The centre of the interval is right, but its width is not.
wrong-intercept: The slope is right, but the intercept is not.
wrong-slope: The intercept is right, but the slope is not.
outside-tolerance: This is outside the tolerance set for this part.
several-mistakes: >-
  More than one common slip gives this value, so we cannot tell which it was.
  Check your formula term by term, and then your rounding.
too-few-digits: This is rounded too far. Give at least {{ figures }} significant figures.
rounded-too-early: >-
  This is what rounding too early gives. Keep at least {{ figures + 1 }} significant figures in your
  working, and do not round means, sums or products before subtracting them.
false-bound: The p-value is not as small as this.
loose-bound: >-
  Give the p-value itself or, if it is below {{ floor }}, say that. A looser bound or a plain 0 is not enough.
follow-through: This follows correctly from your answer to {{ parts }}, so that slip is not counted again.
follow-through-rounded: This follows correctly from your answer to {{ parts }}, as you rounded it.
follow-through-reduced: This follows correctly from your answer to {{ parts }}, but is not the right answer.
trivial: >-
  It cannot earn follow-through marks: your answer to {{ parts }} is a value, such as 0 or 1,
  that leaves no work to do here.
impossible-answer: This quantity can never take that value, which is a sign to check your earlier working.
impossible: It cannot earn follow-through marks, because your answer to {{ parts }} is not a possible value.
