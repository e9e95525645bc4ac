# How the code under each solution is written. Whatever `known` lacks comes from the table of quantities.
R:
  script: |
    {% if data %}
    d <- data.frame(
      x = c({{ data[0] }}),
      y = c({{ data[1] }})
    )
    {% else %}
    d <- read.csv({{ file }}, fileEncoding = "UTF-8-BOM")
    {% endif %}
    x <- {{ "log(d[[1]])" if x.logged else "d[[1]]" }}
    y <- {{ "log(d[[2]])" if y.logged else "d[[2]]" }}
    fit <- lm(y ~ x)
    summary(fit)
  assign: "#1 <- #2"
  print: 'cat("#1:", #2, "\n")'
  operations:
    "^": "#1^#2"
    total: sum(#1)
    t_above: 'pt(#1, #2, lower.tail = FALSE)'
    t_below: 'pt(#1, #2)'
    f_above: 'pf(#1, 1, #2, lower.tail = FALSE)'
    z_above: pnorm(#1, lower.tail = FALSE)
    t_quantile: 'qt(#1, #2)'
    z_quantile: qnorm(#1)
  known:
    n: length(x)
    xbar: mean(x)
    ybar: mean(y)
    xmin: min(x)
    xmax: max(x)
    ymin: min(y)
    ymax: max(y)
    x_point: x[point]
    y_point: y[point]
    b0: coef(fit)[[1]]
    b1: coef(fit)[[2]]
    rss: sum(residuals(fit)^2)
    r: cor(x, y)
    r2: summary(fit)$r.squared
    se_b0: coef(summary(fit))[1, 2]
    se_b1: coef(summary(fit))[2, 2]
Python:
  script: |
    import numpy as np
    from scipy import stats

    {% if data %}
    x = np.array([{{ data[0] }}], dtype=float)
    y = np.array([{{ data[1] }}], dtype=float)
    {% else %}
    x, y = np.loadtxt({{ file }}, delimiter=",", skiprows=1, unpack=True, encoding="utf-8")
    {% endif %}
    {% if x.logged %}
    x = np.log(x)
    {% endif %}
    {% if y.logged %}
    y = np.log(y)
    {% endif %}
    fit = stats.linregress(x, y)
  assign: "#1 = #2"
  print: 'print("#1:", #2)'
  operations:
    "^": "#1**#2"
    total: np.sum(#1)
    mean: np.mean(#1)
    sqrt: np.sqrt(#1)
    sign: np.sign(#1)
    log: np.log(#1)
    exp: np.exp(#1)
    t_above: 'stats.t.sf(#1, #2)'
    t_below: 'stats.t.cdf(#1, #2)'
    f_above: 'stats.f.sf(#1, 1, #2)'
    z_above: stats.norm.sf(#1)
    t_quantile: 'stats.t.ppf(#1, #2)'
    z_quantile: stats.norm.ppf(#1)
  known:
    n: len(x)
    xbar: x.mean()
    ybar: y.mean()
    xmin: x.min()
    xmax: x.max()
    ymin: y.min()
    ymax: y.max()
    x_point: x[point - 1]
    y_point: y[point - 1]
    b0: fit.intercept
    b1: fit.slope
    rss: np.sum((y - fit.intercept - fit.slope * x)**2)
    r: fit.rvalue
    r2: fit.rvalue**2
    se_b0: fit.intercept_stderr
    se_b1: fit.stderr
