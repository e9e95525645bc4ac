"""The data, their sums, and the values that a question can state."""

from math import inf

from grader.regression.quantity import Lookup, Measure, Mistake, Quantity, Route
from grader.regression.samples import Array, Samples

POSITIVE = (0.0, inf)
RAW_SUMS = ("sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy")
_SHORTER_WAYS_TO_SYY = ("y", "sum_yy", "r2", "adjusted_r2", "ss_regression")


def setting(name: str, symbol: str, default: float | None = None) -> Quantity:
    return Quantity(name, symbol, is_setting=True, default=default, never_rounded=True)


def _raw_sum(name: str, symbol: str, summand: str) -> Quantity:
    return Quantity(name, symbol, (Route(f"total({summand})", "hand", unrounded=True),), never_rounded=True)


def _mean(axis: str, dimension: tuple[int, int]) -> Quantity:
    return Quantity(
        f"{axis}bar",
        rf"\bar{{{axis}}}",
        (Route(f"sum_{axis} / n", unrounded=True),),
        stable=f"mean({axis})",
        dimension=dimension,
        rounding_limit=f"0.005 * sqrt(s{axis}{axis} / n)",
        mistakes=(Mistake("total-as-mean", f"sum_{axis}", "This is the total. What turns it into a mean?"),),
    )


def _centred_sum(a: str, b: str, *other_routes: Route) -> Quantity:
    """Sxx, Sxy or Syy, by each of the three textbook routes."""

    def product(left: str, right: str) -> str:
        return f"{left}^2" if a == b else f"{left} * {right}"

    deviations = f"total({product(f'({a} - {a}bar)', f'({b} - {b}bar)')})"
    return Quantity(
        f"s{a}{b}",
        f"S_{{{a}{b}}}",
        (
            Route(f"sum_{a}{b} - {product(f'sum_{a}', f'sum_{b}')} / n", "hand", unrounded=True),
            Route(f"sum_{a}{b} - n * {product(f'{a}bar', f'{b}bar')}", "hand", unrounded=True),
            Route(
                deviations,
                "hand",
                closed_form=f"true_s{a}{b} + n * ({a}bar - true_{a}bar) * ({b}bar - true_{b}bar)",
            ),
            *other_routes,
        ),
        implied=("1 / b1 * sxy",) if a + b == "xx" else (),
        settled_by="b1" if a + b == "xy" else None,
        stable=deviations,
        dimension=((a + b).count("y"), (a + b).count("x")),
        domain=POSITIVE if a == b else (-inf, inf),
        mistakes=(
            Mistake("not-centred", f"sum_{a}{b}", "This sum is taken about the means, not about zero."),
            Mistake("sum-averaged", f"s{a}{b} / (n - 1)", "The question asks for the sum, not its average."),
        ),
    )


def _y_at_last_largest_x(samples: Samples, _: Lookup) -> Array:
    return samples.row(samples.y, len(samples.x) - 1 - samples.x[::-1].argmax(axis=0))


def _fact(name: str, symbol: str, measure: Measure, *uses: str) -> Quantity:
    return Quantity(name, symbol, measure=measure, uses=uses, never_rounded=True)


QUANTITIES = (
    setting("at", "x_0"),
    setting("level", "c", 0.95),
    setting("alpha", r"\alpha", 0.05),
    setting("against", r"\beta^{*}", 0.0),
    setting("point", "i"),
    _fact("x", "x_i", lambda samples, _: samples.x),
    _fact("y", "y_i", lambda samples, _: samples.y),
    Quantity(
        "n",
        "n",
        (Route("df + 2", backward=True),),
        measure=lambda samples, _: samples.n,
        domain=(3, inf),
        never_rounded=True,
        mistakes=(
            Mistake("df-as-n", "df", "The residual degrees of freedom are fewer than the observations."),
            Mistake("one-added-to-df", "df + 1", "How many coefficients were estimated?"),
        ),
    ),
    Quantity(
        "df",
        r"\mathrm{df}",
        (Route("n - 2"),),
        domain=(1, inf),
        never_rounded=True,
        mistakes=(
            Mistake("df-n-1", "n - 1", "Each estimated coefficient costs a degree of freedom. Count them."),
            Mistake("df-n", "n", "Fitting the line costs degrees of freedom."),
        ),
    ),
    _fact("xmin", r"x_{\min}", lambda samples, _: samples.x.min(axis=0)),
    _fact("xmax", r"x_{\max}", lambda samples, _: samples.x.max(axis=0)),
    _fact("ymin", r"y_{\min}", lambda samples, _: samples.y.min(axis=0)),
    _fact("ymax", r"y_{\max}", lambda samples, _: samples.y.max(axis=0)),
    _fact("y_at_xmin", "", lambda samples, _: samples.row(samples.y, samples.x.argmin(axis=0))),
    _fact("y_at_xmax", "", lambda samples, _: samples.row(samples.y, samples.x.argmax(axis=0))),
    _fact("y_at_last_xmax", "", _y_at_last_largest_x),
    _fact("x_point", "x_i", lambda samples, value: samples.row(samples.x, value("point") - 1), "point"),
    _fact("y_point", "y_i", lambda samples, value: samples.row(samples.y, value("point") - 1), "point"),
    _raw_sum("sum_x", r"\sum x_i", "x"),
    _raw_sum("sum_y", r"\sum y_i", "y"),
    _raw_sum("sum_xx", r"\sum x_i^2", "x^2"),
    _raw_sum("sum_xy", r"\sum x_i y_i", "x * y"),
    _raw_sum("sum_yy", r"\sum y_i^2", "y^2"),
    _mean("x", (0, 1)),
    _mean("y", (1, 0)),
    _centred_sum(
        "x", "x", Route("sigma2 / se_b1^2", backward=True), Route("ss_regression / b1^2", backward=True)
    ),
    _centred_sum("x", "y", Route("b1 * sxx", backward=True)),
    _centred_sum(
        "y",
        "y",
        Route("ss_regression + rss", backward=True),
        Route("rss / (1 - r2)", "paper", backward=True),
        Route(
            "rss / (1 - f / (f + df))", "paper", backward=True, afresh=True, unless_given=_SHORTER_WAYS_TO_SYY
        ),
    ),
)
