name: meaning of the intercept
parts:
  question: >-
    In these data the {{ x.label }} runs from {{ x.amount(xmin) }} to {{ x.amount(xmax) }}. Which statement
    about the intercept, $\hat{\beta}_0$, is correct?
  options:
    - text: >-
        It is the height of the line at {{ x.amount(1 if x.logged else 0) }}, and the data support reading it
        as the mean {{ y.modelled }} there.
      right: xmin <= 0 <= xmax
      name: intercept-extrapolated
      hint: Compare that value of {{ x.label }} with the range that was observed.
    - text: >-
        It is the height of the line at {{ x.amount(1 if x.logged else 0) }}, but the data cannot show that it is
        the mean {{ y.modelled }} there.
      right: xmin > 0 or xmax < 0
      name: intercept-dismissed
      hint: Compare that value of {{ x.label }} with the range that was observed.
    - text: >-
        It is the change in the mean {{ y.modelled }} that goes with an increase of {{ x.step }} in the
        {{ x.modelled }}.
      name: intercept-as-slope
      hint: Which of the two coefficients multiplies $x$?
    - text: >-
        It is a floor below which the {{ y.modelled }} cannot fall for any {{ case }}, whatever the
        {{ x.label }} may be.
      name: intercept-as-minimum
      hint: The line describes a mean, and individual values fall on both sides of it.
  clear: xmin <= 0 <= xmax or xmin > 0.1 * (xmax - xmin) or -xmax > 0.1 * (xmax - xmin)
  explanation: >-
    {% set zero = 1 if x.logged else 0 %}
    The intercept refers to {{ x.amount(zero) }}, which is {% if xmin <= zero <= xmax %}within the observed
    range, so it has a practical meaning{% else %}outside the observed range, so it fixes the position of
    the line but need not describe any real {{ case }}{% endif %}.
