name: confidence interval for the mean, as (lower, upper)
parts:
  question: >-
    Find a {{ percent(level) }} confidence interval for the mean {{ y.modelled }} when the {{ x.label }}
    is {{ x.amount(at) }}.
  explanation: >-
    We are {{ percent(level) }} confident that the mean {{ y.modelled }} at this $x$ is between
    {{ lower }} and {{ upper }}; the interval says little about any one {{ case }}.
