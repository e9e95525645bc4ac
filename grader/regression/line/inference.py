"""Standard errors, tests and intervals."""

from grader.regression.formula import Exact, parse
from grader.regression.line.bounds import from_t_table
from grader.regression.line.data import POSITIVE
from grader.regression.line.estimates import CLASSIC, NEAR, wrong_divisors
from grader.regression.quantity import Mistake, Quantity, Route, Working
from grader.regression.rounding import Range

_OTHER_COEFFICIENT = "This belongs to the other coefficient."
_VARIANCE_AS_SE = "This is the variance of the estimate. A standard error is its root."
_NORMAL = "The error variance was estimated, so the normal distribution does not apply."
_WRONG_DF = "Check the degrees of freedom: the line has two estimated coefficients."
_BOTH_TAILS = "The area left out of the interval is shared between two tails."
_ONE_SIDED = "A one-sided test puts the whole significance level in one tail."
_TWO_SIDED = "(1 + level) / 2"


def _t_statistic(coefficient: str, other: str) -> Quantity:
    difference, error = f"({coefficient} - against)", f"se_{coefficient}"
    return Quantity(
        f"t_{coefficient}",
        "t",
        (Route(f"{difference} / {error}"),),
        mistakes=(
            Mistake("t-over-variance", f"{difference} / {error}^2", "Divide by the standard error itself."),
            Mistake(
                "t-over-s",
                f"{difference} / sigma",
                "Divide by the standard error of the coefficient, not by the spread of the residuals.",
            ),
            Mistake(
                "extra-root-n",
                f"{difference} / ({error} / sqrt(n))",
                "The sample size is already inside the standard error.",
            ),
            Mistake(
                "t-of-intercept" if other == "b0" else "t-of-slope",
                f"{other} / se_{other}",
                _OTHER_COEFFICIENT,
            ),
            Mistake(
                "null-ignored",
                f"{coefficient} / {error}",
                "This tests a value of zero. The question states another.",
                when="against != 0",
            ),
            Mistake("sign-lost", f"-t_{coefficient}", "Subtract the stated value from the estimate."),
            *wrong_divisors(f"t_{coefficient} / sqrt({{}})", CLASSIC),
        ),
    )


def _p_values(coefficient: str) -> tuple[Quantity, ...]:
    """The two-sided p-value, and those for the alternatives `greater` and `less`."""
    t, p = f"t_{coefficient}", f"p_{coefficient}"
    two_sided = Quantity(
        p,
        "p",
        (Route(f"2 * t_above(abs({t}), df)"),),
        kind="probability",
        domain=(0, 1),
        mistakes=(
            Mistake("one-tail", f"{p} / 2", "This is one tail. The alternative points both ways."),
            Mistake("doubled-twice", f"2 * {p}", "The area that you doubled already had both tails in it."),
            Mistake("complement", f"1 - {p}", "You found the area in the middle, not in the tails."),
            Mistake(
                "doubled-wrong-tail",
                f"2 - {p}",
                "No probability exceeds 1: you doubled the large side of the curve.",
            ),
            Mistake(
                "one-minus-double", f"{p} - 1", "No probability is negative: subtract first, then double."
            ),
            Mistake("normal-p", f"2 * z_above(abs({t}))", _NORMAL, CLASSIC),
            Mistake("p-df-n-1", f"2 * t_above(abs({t}), n - 1)", _WRONG_DF, NEAR),
        ),
    )
    one_sided = (
        Quantity(
            f"{p}_{alternative}",
            "p",
            (
                Route(f"{tail}({t}, df)"),
                # Half the two-sided value, or its complement if the estimate is on the other side.
                Route(f"(1 - sign({sign}{t})) / 2 + sign({sign}{t}) * {p} / 2"),
            ),
            kind="probability",
            domain=(0, 1),
            mistakes=(
                Mistake("two-tails", p, "This counts both tails. The alternative points one way."),
                Mistake("wrong-tail", f"1 - {p}_{alternative}", "Which way does the alternative point?"),
                Mistake("normal-p", f"z_above({sign}{t})", _NORMAL, NEAR),
                Mistake("p-df-n-1", f"{tail}({t}, n - 1)", _WRONG_DF, NEAR),
            ),
        )
        for alternative, tail, sign in (("greater", "t_above", ""), ("less", "t_below", "-"))
    )
    return (two_sided, *one_sided)


def _critical_value(name: str, probability: str, wrong_tails: Mistake) -> Quantity:
    def from_table(working: Working, nearby_rows: bool) -> Range:
        below = parse(probability).evaluate(Exact(working.samples), working.exact)
        return from_t_table(below, working.held("df").low, nearby_rows=nearby_rows)

    quantile = f"t_quantile({probability}, df)"
    return Quantity(
        name,
        "t^{*}",
        (
            Route(quantile, bound=lambda working: from_table(working, False)),
            Route(quantile, "paper", bound=lambda working: from_table(working, True)),
        ),
        either_sign=True,
        mistakes=(
            Mistake("z-for-t", f"z_quantile({probability})", _NORMAL, CLASSIC),
            wrong_tails,
            Mistake("ci-df-n-1", f"t_quantile({probability}, n - 1)", _WRONG_DF, NEAR),
        ),
    )


def _interval(name: str, centre: str, error: str, *mistakes: Mistake) -> tuple[Quantity, Quantity]:
    """A half-width, which holds the mistakes, and the interval that it makes."""
    half_width = Quantity(
        f"margin_{name}",
        "m",
        (Route(f"t_critical * {error}"),),
        domain=POSITIVE,
        mistakes=(
            Mistake("z-for-t", f"z_quantile({_TWO_SIDED}) * {error}", _NORMAL, CLASSIC),
            Mistake("one-tail-quantile", f"t_quantile(level, df) * {error}", _BOTH_TAILS),
            Mistake("ci-df-n-1", f"t_quantile({_TWO_SIDED}, n - 1) * {error}", _WRONG_DF, NEAR),
            Mistake("no-multiplier", error, "The confidence level has not entered your interval."),
            *wrong_divisors(f"margin_{name} * sqrt({{}})", NEAR),
            *mistakes,
        ),
    )
    dimension = (1, -1) if centre == "b1" else (1, 0)
    return half_width, Quantity(
        name, kind="interval", components=(centre, half_width.name), dimension=dimension
    )


def _observed_t(coefficient: str) -> Mistake:
    hint = "The multiplier comes from the t table, not from your test statistic."
    return Mistake("observed-t", f"abs({coefficient})", hint)


QUANTITIES = (
    Quantity(
        "se_b1",
        r"\mathrm{se}(\hat{\beta}_1)",
        (Route("sqrt(sigma2 / sxx)"), Route("sigma / sqrt(sxx)"), Route("b1 / t_b1", backward=True)),
        implied=("1 / t_b1 * b1", "margin_ci_b1 / t_critical"),
        dimension=(1, -1),
        domain=POSITIVE,
        mistakes=(
            Mistake("variance-as-se", "sigma2 / sxx", _VARIANCE_AS_SE),
            Mistake("root-top-only", "sigma / sxx", "The root must cover the denominator too."),
            Mistake("root-bottom-only", "sigma2 / sqrt(sxx)", "The root must cover the numerator too."),
            Mistake(
                "se-of-a-mean",
                "sigma / sqrt(n)",
                "This is the formula for a mean. A slope's precision depends on the spread of x.",
            ),
            Mistake(
                "sd-of-x",
                "sigma / sqrt(sxx / (n - 1))",
                "Use the sum of squares of x, not its variance: more data must give a smaller error.",
            ),
            Mistake("uncentred-x", "sigma / sqrt(sum_xx)", "Take the squares of x about its mean."),
            Mistake("s-as-se", "sigma", "This is the spread of the points, not the precision of the slope."),
            Mistake("wrong-row", "se_b0", _OTHER_COEFFICIENT),
            Mistake(
                "sd-of-y",
                "sqrt(syy / (n - 1)) / sqrt(sxx)",
                "Estimate the error spread from the residuals, not from y itself.",
            ),
            *wrong_divisors("se_b1 * sqrt({})", CLASSIC),
        ),
    ),
    Quantity(
        "se_b0",
        r"\mathrm{se}(\hat{\beta}_0)",
        (
            Route("sqrt(sigma2 * (1 / n + xbar^2 / sxx))"),
            Route("sigma * sqrt(1 / n + xbar^2 / sxx)"),
            Route("sqrt(sigma2 * sum_xx / (n * sxx))"),
            Route("se_b1 * sqrt(sum_xx / n)"),
            Route("b0 / t_b0", backward=True),
        ),
        dimension=(1, 0),
        domain=POSITIVE,
        mistakes=(
            Mistake(
                "no-1-over-n",
                "sigma * abs(xbar) / sqrt(sxx)",
                "A term is missing under the root: the mean of y is uncertain too.",
                NEAR,
            ),
            Mistake("mean-not-squared", "sigma * sqrt(1 / n + xbar / sxx)", "The mean of x must be squared."),
            Mistake(
                "bracket-misplaced",
                "sqrt(sigma2 / n * (1 + n * xbar^2) / sxx)",
                "Only one of the two terms is divided by the sum of squares of x.",
                NEAR,
            ),
            Mistake("variance-as-se", "se_b0^2", _VARIANCE_AS_SE),
            Mistake("wrong-row", "se_b1", _OTHER_COEFFICIENT),
            *wrong_divisors("se_b0 * sqrt({})", CLASSIC),
        ),
    ),
    _t_statistic("b1", "b0"),
    _t_statistic("b0", "b1"),
    *_p_values("b1"),
    *_p_values("b0"),
    Quantity(
        "f",
        "F",
        (
            Route("ss_regression / sigma2"),
            Route("t_b1^2"),
            Route("df * r2 / (1 - r2)", "paper", backward=True, twice="r2"),
        ),
        domain=POSITIVE,
        mistakes=(
            Mistake("f-without-df", "ss_regression / rss", "F is a ratio of mean squares, not of sums."),
            Mistake("f-inverted", "sigma2 / ss_regression", "A better fit must give a larger F."),
            Mistake("t-for-f", "abs(t_b1)", "This is t. How is F related to it?"),
            *wrong_divisors("f / {}", CLASSIC),
        ),
    ),
    Quantity(
        "p_f",
        "p",
        (Route("f_above(f, df)"), Route("p_b1")),
        kind="probability",
        domain=(0, 1),
        mistakes=(
            Mistake("doubled-twice", "2 * p_f", "The upper tail of F already covers slopes of both signs."),
            Mistake("one-tail", "p_f / 2", "The upper tail of F is not halved."),
            Mistake("complement", "1 - p_f", "The p-value is the area above F, not below it."),
        ),
    ),
    _critical_value(
        "t_critical", _TWO_SIDED, Mistake("one-tail-quantile", "t_quantile(level, df)", _BOTH_TAILS)
    ),
    *(
        _critical_value(
            f"t_critical_{alternative}",
            "level",
            Mistake("two-tail-quantile", f"t_quantile({_TWO_SIDED}, df)", _ONE_SIDED),
        )
        for alternative in ("greater", "less")
    ),
    # What the t statistic must pass for a test at level alpha to reject.
    Quantity("t_cutoff", "t^{*}", (Route("t_quantile(1 - alpha / 2, df)"),)),
    Quantity("t_cutoff_greater", "t^{*}", (Route("t_quantile(1 - alpha, df)"),)),
    Quantity("t_cutoff_less", "t^{*}", (Route("t_quantile(alpha, df)"),)),
    Quantity("leverage", "h_0", (Route("1 / n + (at - xbar)^2 / sxx"),), domain=POSITIVE),
    Quantity(
        "se_mean",
        r"\mathrm{se}(\hat{y}_0)",
        (Route("sqrt(sigma2 * leverage)"), Route("sigma * sqrt(leverage)")),
        dimension=(1, 0),
        domain=POSITIVE,
    ),
    Quantity(
        "se_prediction",
        r"\mathrm{se}_{\mathrm{pred}}",
        (
            Route("sqrt(sigma2 * (1 + leverage))"),
            Route("sigma * sqrt(1 + leverage)"),
            Route("sqrt(sigma2 + se_mean^2)"),
        ),
        dimension=(1, 0),
        domain=POSITIVE,
    ),
    *_interval("ci_b1", "b1", "se_b1", _observed_t("b1")),
    *_interval("ci_b0", "b0", "se_b0", _observed_t("b0")),
    *_interval(
        "ci_mean",
        "prediction",
        "se_mean",
        Mistake(
            "prediction-for-mean",
            "t_critical * se_prediction",
            "This is the interval for one new observation. The question is about a mean.",
        ),
        Mistake(
            "no-distance-term",
            "t_critical * sigma / sqrt(n)",
            "The interval must widen with the distance from the mean of x.",
            NEAR,
        ),
    ),
    *_interval(
        "prediction_interval",
        "prediction",
        "se_prediction",
        Mistake(
            "mean-for-prediction",
            "t_critical * se_mean",
            "This is the interval for the mean. One new observation also scatters about the line.",
        ),
        Mistake(
            "line-taken-as-known",
            "t_critical * sigma",
            "This allows for scatter about the line, but the line is an estimate too.",
            NEAR,
        ),
        Mistake(
            "sds-added",
            "t_critical * (sigma + se_mean)",
            "Add the two variances, then take the root. Standard deviations do not add.",
        ),
    ),
)
