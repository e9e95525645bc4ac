name: what the plots show
parts:
  question: Which one of these best describes what the residuals show about the model?
  options:
    - text: 'No clear problem: the residuals form an even band, with no point set apart.'
      right: shows_no_fault
      name: fault-missed
      hint: Look at each plot in turn for a bend, a funnel, long runs, long tails or a point on its own.
    - text: 'A curved mean: plotted against $x$, the residuals follow one arch or U.'
      right: shows_curved
      name: curve-imagined
      hint: A curved mean puts the residuals on one side of zero at both ends, and on the other in the middle.
    - text: 'Changing variance: the residuals fan out steadily from one end to the other.'
      right: shows_changing_variance
      name: funnel-imagined
      hint: Compare the spread of most of the residuals at the two ends, not just the largest few.
    - text: 'Non-normal errors: there is no bend or fan, but one or both tails are long.'
      right: shows_skewed or shows_heavy_tails
      name: non-normality-imagined
      hint: A bend, a funnel or one stray point can also disturb a Q–Q plot. Rule those out first.
    - text: 'Correlated errors: in order, the residuals drift up and down in several runs.'
      right: shows_correlated
      name: correlation-imagined
      hint: With correlated errors, each residual stays close to the one before, through several long swings.
    - text: 'One unusual observation: a single point stands far apart from all the others.'
      right: shows_outlier or shows_leverage
      name: lone-point-imagined
      hint: Some point is always the most extreme. Is there just one, with a wide gap before the next?
  needs: [residual-plot, qq-plot, order-plot, plot, line-plot, file]
  explanation: >-
    {% if shows_curved %}A term in $x^2$ would explain {{ percent(curvature | round(2)) }} of the residual
    variation, so the mean is not a straight line.
    {% elif shows_changing_variance %}The residuals in one outer third of the data are on average
    {{ spread_ratio | round(1) }} times as large as those in the other.
    {% elif shows_skewed %}The residuals have a skewness of {{ skewness | round(1) }}, so the Q–Q plot bends
    away from its line.
    {% elif shows_heavy_tails %}Both tails reach at least {{ tail_weight | round(1) }} times as far as normal
    ones would, so the Q–Q plot leaves its line at both ends.
    {% elif shows_correlated %}The correlation between each residual and the next is
    {{ autocorrelation | round(2) }}, so the errors are not independent.
    {% elif shows_outlier %}One point lies about {{ largest_residual | round | int }} standard deviations from
    the line through the others.
    {% elif shows_leverage %}One value of $x$ lies far beyond all the others, which gives that point high
    leverage.
    {% else %}The residuals scatter evenly about zero, as the model says that they should.{% endif %}
