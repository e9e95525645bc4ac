name: cause and effect
parts:
  question: >-
    In this study the {{ x.label }} was {{ 'assigned at random' if randomised else 'observed, not assigned' }}.
    Would a slope that is clearly different from zero be good grounds to conclude that changing the
    {{ x.label }} changes the {{ y.label }}?
  options:
    - text: >-
        {% if randomised %}Yes, because random assignment leaves only chance to link other variables with $x$.
        {% else %}No, because some other variable could be influencing both $x$ and $y$ in these data.{% endif %}
      right: true
    - text: >-
        {% if randomised %}No, because a regression can never support a causal claim, whatever the design.
        {% else %}Yes, because fitting $y$ on $x$ shows which is the cause and which is the effect.{% endif %}
      name: design-ignored
      hint: What a slope can show about cause depends on how the values of $x$ came about.
    - text: Yes, because a small enough p-value establishes a cause, however the data were collected.
      name: significance-as-cause
      hint: A small p-value is evidence of an association. It does not say what produced it.
    - text: No, because one variable can be a cause of another only if the points lie exactly on a line.
      name: fit-as-cause
      hint: A real cause can be one influence among many, and leave plenty of scatter.
  explanation: >-
    {% if randomised %}Random assignment protects against confounding, so an experiment can support a causal
    conclusion.{% else %}Observational data can show an association, but cannot rule out other explanations
    for it.{% endif %}
