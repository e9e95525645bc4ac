name: prediction interval, as (lower, upper)
parts:
  question: >-
    Find a {{ percent(level) }} prediction interval for the {{ y.modelled }} of one new {{ case }} when the
    {{ x.label }} is {{ x.amount(at) }}.
  explanation: >-
    This is wider than the interval for the mean, because one {{ case }} also scatters about the line.
