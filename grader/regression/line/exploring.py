"""Other lines through the same data, and the same line on other scales."""

from grader.regression.line.data import POSITIVE, setting
from grader.regression.quantity import Mistake, Quantity, Route

# The line that a question states, and three to compare.
LINE_SUFFIXES = ("", "_a", "_b", "_c")

_UNCHANGED = "This is the value in the old units."


def _stated_line(suffix: str) -> tuple[Quantity, ...]:
    a, b = f"intercept{suffix}", f"slope{suffix}"
    errors = f"y - ({a} + {b} * x)"
    point_by_point = f"total(({errors})^2)"
    from_centred_sums = f"syy - 2 * {b} * sxy + {b}^2 * sxx + n * (ybar - {a} - {b} * xbar)^2"
    from_raw_sums = (
        f"sum_yy - 2 * {a} * sum_y - 2 * {b} * sum_xy + n * {a}^2 + 2 * {a} * {b} * sum_x + {b}^2 * sum_xx"
    )
    return (
        setting(a, r"\beta_0"),
        setting(b, r"\beta_1"),
        Quantity(
            f"ss_line{suffix}",
            # Lines to compare are shuffled, so a letter in the symbol would not be that of the option.
            r"\mathrm{SS}",
            (
                Route(point_by_point, "hand"),
                Route(from_centred_sums, "hand"),
                Route(from_raw_sums, "hand", unrounded=True),
            ),
            stable=point_by_point,
            dimension=(2, 0),
            domain=POSITIVE,
            mistakes=(
                Mistake("rss-for-line", "rss", "This is for the least-squares line, not the one stated."),
                Mistake("squared-after-adding", f"total({errors})^2", "Square each difference, then add."),
                Mistake("not-squared", f"total(abs({errors}))", "The criterion squares each difference."),
                Mistake("sum-averaged", f"ss_line{suffix} / n", "The criterion is the sum, not the mean."),
            ),
        ),
    )


QUANTITIES = (
    *(quantity for suffix in LINE_SUFFIXES for quantity in _stated_line(suffix)),
    # A value in the new units is factor × old + offset.
    setting("x_factor", "a_x", 1.0),
    setting("y_factor", "a_y", 1.0),
    setting("x_offset", "c_x", 0.0),
    setting("y_offset", "c_y", 0.0),
    Quantity(
        "b1_new_units",
        r"\tilde{\beta}_1",
        (Route("b1 * y_factor / x_factor"),),
        dimension=(1, -1),
        mistakes=(
            Mistake("units-ignored", "b1", _UNCHANGED, when="x_factor != y_factor"),
            Mistake(
                "x-factor-inverted",
                "b1 * y_factor * x_factor",
                "A smaller unit of x means a smaller change in y for each unit.",
                when="x_factor != 1",
            ),
            Mistake(
                "y-factor-inverted",
                "b1 / y_factor / x_factor",
                "A smaller unit of y makes the same change a larger number.",
                when="y_factor != 1",
            ),
        ),
    ),
    Quantity(
        "b0_new_units",
        r"\tilde{\beta}_0",
        (Route("y_factor * b0 + y_offset - b1_new_units * x_offset"),),
        dimension=(1, 0),
        may_be_zero=True,
        mistakes=(
            Mistake(
                "units-ignored", "b0", _UNCHANGED, when="y_factor != 1 or y_offset != 0 or x_offset != 0"
            ),
            Mistake(
                "intercept-scaled-by-x",
                "b0 * y_factor / x_factor",
                "The intercept is in the units of y alone.",
                when="x_factor != 1",
            ),
        ),
    ),
    Quantity(
        "sigma2_new_units",
        r"\tilde{\sigma}^2",
        (Route("y_factor^2 * sigma2"),),
        dimension=(2, 0),
        domain=POSITIVE,
        mistakes=(
            Mistake("units-ignored", "sigma2", _UNCHANGED, when="y_factor != 1"),
            Mistake(
                "factor-not-squared",
                "y_factor * sigma2",
                "A variance is in squared units, so the factor is squared too.",
                when="y_factor != 1",
            ),
        ),
    ),
    Quantity(
        "back_transformed",
        r"\hat{y}_{\mathrm{original}}",
        (Route("exp(prediction)"),),
        dimension=(1, 0),
        domain=POSITIVE,
        mistakes=(
            Mistake("left-on-log-scale", "prediction", "This is still a logarithm."),
            Mistake("wrong-base", "10^prediction", "The model uses natural logarithms."),
        ),
    ),
)
