name: correlation
parts:
  question: >-
    Find $r$, the sample correlation between {{ x.modelled }} and {{ y.modelled }}.
  explanation: >-
    The correlation has no units, and it has the same sign as the slope.
