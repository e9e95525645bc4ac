title: Completing R's analysis of variance for tyre wear
topic: analysis of variance
level: intermediate
minutes: 20
story: |
  {{ company }} ran {{ n }} tyres for the same distance on a test rig, each at a different pressure, and measured
  the depth of tread that was lost. Some cells of R's analysis of variance table have been left blank.
data:
  n: 12
  case: tyre
  x: {name: pressure, label: inflation pressure, unit: psi, range: [24, 35], spacing: even, decimals: 0}
  y: {name: wear, label: tread loss, unit: mm, decimals: 2, min: 0.3}
  beta0: [4.4, 4.8]
  beta1: [-0.09, -0.02]
  sigma: [0.22, 0.3]
show: [anova]
blank: [sigma2, f, p_f]
parts:
  - sigma2
  - f
  - p_f
  - syy
  - r2
  - id: verdict
    question: At the 5% level, is there evidence that mean tread loss changes with inflation pressure?
    options:
      - text: Yes, because the p-value is below 0.05.
        right: p_f < 0.05
        name: p-misread
        hint: Compare the p-value with 0.05.
      - text: No, because the p-value is above 0.05.
        right: p_f >= 0.05
        name: p-misread
        hint: Compare the p-value with 0.05.
      - text: Yes, because the p-value is above 0.05.
        name: rejected-with-large-p
        hint: It is the small p-values that are evidence of a slope.
      - text: No, because the p-value is below 0.05.
        name: kept-with-small-p
        hint: It is the small p-values that are evidence of a slope.
    clear: p_f < 0.038 or p_f > 0.065
    explanation: The $F$ test compares the fitted line with a horizontal one.
