name: meaning of the slope
parts:
  question: What does the fitted line tell you?
  options:
    - text: >-
        Where the {{ x.modelled }} is {{ x.step }} higher, the {{ y.modelled }} is on average
        $|\hat{\beta}_1|$ {{ y.difference_unit }} higher.
      right: b1 > 0
      name: direction-reversed
      hint: Look at the sign of the slope.
    - text: >-
        Where the {{ x.modelled }} is {{ x.step }} higher, the {{ y.modelled }} is on average
        $|\hat{\beta}_1|$ {{ y.difference_unit }} lower.
      right: b1 < 0
      name: direction-reversed
      hint: Look at the sign of the slope.
    - text: >-
        Where the {{ x.modelled }} is {{ x.step }} higher, the {{ y.modelled }} is on average
        $|\hat{\beta}_0|$ {{ y.difference_unit }} higher.
      name: intercept-as-slope
      hint: Which of the two coefficients multiplies $x$?
    - text: >-
        Where the {{ x.modelled }} is {{ x.step }} higher, the {{ y.modelled }} is always exactly
        $|\hat{\beta}_1|$ {{ y.difference_unit }} different.
      name: every-individual
      hint: The points scatter about the line. Does it describe every {{ case }} exactly?
    - text: >-
        Where the {{ y.modelled }} is {{ y.step }} higher, the {{ x.modelled }} is on average
        $|\hat{\beta}_1|$ {{ x.difference_unit }} lower.
      name: variables-swapped
      hint: The slope is a change in the response for each unit of the covariate, not the other way round.
  clear: abs(r) > 0.01
  explanation: >-
    The slope estimates the difference in the mean response for each unit of $x$; here it is
    {{ 'negative' if b1 < 0 else 'positive' }}.
