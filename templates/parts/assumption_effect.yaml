name: what the fault affects
parts:
  question: In the light of the residuals, how far can the results of this regression be trusted?
  options:
    - text: Nothing here casts doubt on the estimates, the standard errors or the usual intervals.
      right: shows_no_fault
      name: fault-missed
      hint: Look at each plot in turn for a bend, a funnel, long runs, long tails or a point on its own.
    - text: The mean has the wrong form, so the line is too high at some $x$ and too low at others.
      right: shows_curved
      name: any-fault-biases
      hint: Only a wrong form for the mean does that. Do the residuals follow a single bend?
    - text: The coefficients are unbiased, but the usual formulae for their standard errors fail.
      right: shows_changing_variance or shows_correlated
      name: standard-errors-doubted
      hint: That is the effect of changing variance or of correlated errors. Is either the fault here?
    - text: The coefficients are unbiased and the standard errors hold, but prediction intervals do not.
      right: shows_skewed or shows_heavy_tails
      name: standard-errors-trusted
      hint: That is the effect of errors whose only fault is that they are not normal. Is that so here?
    - text: One observation stands far apart, so check it and compare the fits with and without it.
      right: shows_outlier or shows_leverage
      name: lone-point-imagined
      hint: Some point is always the most extreme. Is there just one, with a wide gap before the next?
  needs: [residual-plot, qq-plot, order-plot, plot, line-plot, file]
  explanation: >-
    {% if shows_curved %}The mean is curved, and no straight line can describe it, however many data there are.
    {% elif shows_changing_variance or shows_correlated %}The errors
    {{ 'are correlated' if shows_correlated else 'have changing variance' }}, which does not bias least
    squares but does undermine the usual standard errors, tests and intervals.
    {% elif shows_skewed or shows_heavy_tails %}The errors are not normal; the estimates and their standard
    errors do not depend on normality, but exact tests and intervals do, prediction intervals most of all.
    {% elif shows_outlier or shows_leverage %}One point is unlike the rest; it should be investigated, and
    not simply deleted.
    {% else %}The plots agree with the assumptions, although they cannot prove them.{% endif %}
