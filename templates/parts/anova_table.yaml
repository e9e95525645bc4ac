name: analysis of variance table
parts:
  - ask: df
    question: |
      This part and the next five complete the analysis of variance table.

      | Source | Degrees of freedom | Sum of squares | Mean square | $F$ ratio |
      |:--|:-:|:-:|:-:|:-:|
      | Regression | 1 | $\mathrm{SS}_{\mathrm{reg}}$ | $\mathrm{SS}_{\mathrm{reg}} / 1$ | $F$ |
      | Residual | $\mathrm{df}$ | $\mathrm{RSS}$ | $\hat{\sigma}^2$ | |
      | Total | $\mathrm{df} + 1$ | $S_{yy}$ | | |

      Find the residual degrees of freedom, $\mathrm{df}$.
  - ask: syy
    question: Find the total sum of squares, $S_{yy}$.
  - ask: ss_regression
    question: Find the regression sum of squares, $\mathrm{SS}_{\mathrm{reg}}$.
  - ask: rss
    question: Find the residual sum of squares, $\mathrm{RSS}$.
  - ask: sigma2
    question: Find the residual mean square, $\hat{\sigma}^2$.
  - ask: f
    question: Find the $F$ ratio.
