name: meaning of a residual
parts:
  question: >-
    In observation {{ point }}, the {{ x.label }} is {{ x.amount(x_point) }} and the {{ y.label }} is
    {{ y.amount(y_point) }}. Where does this point lie?
  options:
    - text: Above the fitted line, so the line predicts too little.
      right: residual > 0
      name: residual-flipped
      hint: &side A residual is the observed value minus the fitted value.
    - text: Below the fitted line, so the line predicts too much.
      right: residual < 0
      name: residual-flipped
      hint: *side
    - text: Above the fitted line, so the line predicts too much.
      name: prediction-reversed
      hint: &which The line is the prediction and the point is what happened. Which is higher?
    - text: Below the fitted line, so the line predicts too little.
      name: prediction-reversed
      hint: *which
  clear: abs(residual) > 0.05 * sigma
  explanation: >-
    The residual is {{ 'negative' if residual < 0 else 'positive' }}, so the observed value is
    {{ 'below' if residual < 0 else 'above' }} the fitted one.
