"""The fitted line, its predictions, and how well it fits."""

from math import inf

import numpy as np

from grader.regression.line.bounds import ABOUT_A_LINE, from_residuals
from grader.regression.line.data import POSITIVE
from grader.regression.quantity import Lookup, Mistake, Quantity, Route, Weight
from grader.regression.samples import Array, Samples

CLASSIC, NEAR = Weight.CLASSIC, Weight.NEAR
# Residuals this small beside the values that they come from are the float residue of a perfect fit.
PERFECT_FIT = 4e-16

_SAME_DIVISOR = "The covariance and the variance need the same divisor."
_EVERY_POINT = "A least-squares slope uses every point, not only the two at the ends."


def wrong_divisors(scaled: str, weight: Weight, *, inherited: bool = True) -> tuple[Mistake, ...]:
    """The effect of a wrong divisor in σ̂²; `{}` in `scaled` stands for the factor by which σ̂² is out."""
    return (
        Mistake(
            "divide-by-n",
            scaled.format("(df / n)"),
            "Look at the divisor in your variance estimate: fitting the line used up degrees of freedom.",
            weight,
            inherited=inherited,
        ),
        Mistake(
            "divide-by-n-1",
            scaled.format("(df / (n - 1))"),
            "Look at the divisor in your variance estimate: how many coefficients did you estimate first?",
            weight,
            inherited=inherited,
        ),
    )


def residuals(samples: Samples, value: Lookup) -> Array:
    # Centring twice removes the error of a mean that floats cannot hold, as with timestamps.
    rough = (samples.y - value("ybar")) - value("b1") * (samples.x - value("xbar"))
    return rough - samples.mean(rough)


def _residual_squares(samples: Samples, value: Lookup) -> Array:
    squares = samples.total(residuals(samples, value) ** 2)
    scale = samples.total((np.abs(samples.y) + np.abs(value("b1") * samples.x)) ** 2)
    return np.where(squares < PERFECT_FIT**2 * scale, 0.0, squares)


QUANTITIES = (
    Quantity(
        "b1",
        r"\hat{\beta}_1",
        (
            Route("sxy / sxx", "paper"),
            Route("(sxy / (n - 1)) / (sxx / (n - 1))", "hand"),
            Route("t_b1 * se_b1", backward=True),
            Route("r * sqrt(syy / sxx)", backward=True, in_passing="r"),
            Route("r * sqrt(syy / (n - 1)) / sqrt(sxx / (n - 1))", "hand", backward=True, in_passing="r"),
        ),
        implied=("(-b0 + ybar) / xbar",),
        dimension=(1, -1),
        mistakes=(
            Mistake(
                "x-on-y", "sxy / syy", "This is the slope of x on y. Which variable is the response?", CLASSIC
            ),
            Mistake(
                "x-on-y-rearranged",
                "syy / sxy",
                "Fitting x on y and then solving for y gives a different line from fitting y on x.",
                NEAR,
            ),
            Mistake("slope-inverted", "sxx / sxy", "The ratio is upside down: a slope is y per unit of x."),
            Mistake(
                "no-centring",
                "sum_xy / sum_xx",
                "Sums about zero force the line through the origin. This model has an intercept.",
                CLASSIC,
            ),
            Mistake("r-as-slope", "r", "This is the correlation, which has no units. A slope has units."),
            Mistake(
                "sd-ratio-only",
                "sign(sxy) * sqrt(syy / sxx)",
                "The ratio of the two spreads leaves out how strongly x and y move together.",
                NEAR,
            ),
            Mistake("mixed-divisors", "b1 * n / (n - 1)", _SAME_DIVISOR, CLASSIC),
            Mistake("mixed-divisors-2", "b1 * (n - 1) / n", _SAME_DIVISOR, CLASSIC),
            Mistake("end-points", "(y_at_xmax - y_at_xmin) / (xmax - xmin)", _EVERY_POINT),
            Mistake("end-points", "(y_at_last_xmax - y_at_xmin) / (xmax - xmin)", _EVERY_POINT),
            Mistake("intercept-as-slope", "b0", "This is the intercept. The slope is what multiplies x."),
            Mistake("sign-lost", "-b1", "Check the sign: does y tend to rise or fall as x grows?"),
        ),
    ),
    Quantity(
        "b0",
        r"\hat{\beta}_0",
        (Route("ybar - b1 * xbar", "paper"), Route("t_b0 * se_b0", backward=True)),
        cancelling="b1 * xbar",
        dimension=(1, 0),
        may_be_zero=True,
        mistakes=(
            Mistake(
                "intercept-plus",
                "ybar + b1 * xbar",
                "A least-squares line goes through the point of means. Does yours? Check a sign.",
            ),
            Mistake("means-swapped", "xbar - b1 * ybar", "The two means seem to have changed places."),
            Mistake(
                "mean-as-intercept",
                "ybar",
                "This is the height of the line at the mean of x. The intercept is its height at x = 0.",
            ),
            Mistake("sums-not-means", "n * b0", "The formula for the intercept takes means, not totals."),
            Mistake(
                "slope-as-intercept",
                "b1",
                "This is the slope. Some calculators write a + bx and others ax + b: check yours.",
            ),
        ),
    ),
    Quantity("equation", r"\hat{y}", kind="equation", components=("b0", "b1")),
    Quantity(
        "prediction",
        r"\hat{y}_0",
        (Route("b0 + b1 * at"), Route("ybar + b1 * (at - xbar)", "hand")),
        stable="ybar + b1 * (at - xbar)",
        dimension=(1, 0),
        mistakes=(
            Mistake("no-intercept", "b1 * at", "One of the line's two terms is missing."),
            Mistake(
                "coefficients-swapped", "b1 + b0 * at", "The slope multiplies x; the intercept does not."
            ),
            Mistake("solved-for-x", "(at - b0) / b1", "The value in the question is an x, not a y."),
        ),
    ),
    Quantity(
        "fitted",
        r"\hat{y}_i",
        (Route("b0 + b1 * x_point"), Route("ybar + b1 * (x_point - xbar)", "hand")),
        stable="ybar + b1 * (x_point - xbar)",
        dimension=(1, 0),
        mistakes=(Mistake("observed-as-fitted", "y_point", "A fitted value lies on the line.", NEAR),),
    ),
    Quantity(
        "residual",
        "e_i",
        (Route("y_point - fitted"),),
        dimension=(1, 0),
        mistakes=(
            Mistake(
                "residual-flipped", "fitted - y_point", "A point above the line has a positive residual."
            ),
            Mistake(
                "deviation-from-mean", "y_point - ybar", "Measure from the line, not from the mean of y."
            ),
        ),
    ),
    Quantity(
        "ss_regression",
        r"\mathrm{SS}_{\mathrm{reg}}",
        (
            Route("sxy^2 / sxx"),
            Route("b1 * sxy"),
            Route("b1^2 * sxx"),
            Route("syy - rss", "hand", afresh=True),
            Route("syy - rss", "hand", backward=True),
            Route("f * sigma2", backward=True),
            Route("r2 * syy", backward=True),
        ),
        stable="b1 * sxy",
        dimension=(2, 0),
        domain=POSITIVE,
        mistakes=(
            Mistake("rss-for-regression", "rss", "This is the part that the line leaves unexplained."),
            Mistake("total-for-regression", "syy", "This is the total; the line explains part of it.", NEAR),
        ),
    ),
    Quantity(
        "rss",
        r"\mathrm{RSS}",
        (
            Route("syy - b1 * sxy", "hand"),
            Route("syy - sxy^2 / sxx", "hand"),
            Route("total((y - b0 - b1 * x)^2)", "hand", bound=from_residuals, closed_form=ABOUT_A_LINE),
            Route("syy - b1^2 * sxx", "hand"),
            Route("syy * (1 - (sxy / sqrt(sxx * syy))^2)", "hand"),
            Route("(n - 1) * (syy / (n - 1) - b1^2 * (sxx / (n - 1)))", "hand", afresh=True),
            Route("sigma2 * df", backward=True),
            Route("sigma^2 * df", backward=True),
            Route("syy - ss_regression", "hand", backward=True, in_passing="ss_regression"),
            Route("syy * (1 - r2)", "hand", backward=True, in_passing="r2"),
            Route("syy * (1 - r^2)", "hand", backward=True, in_passing="r"),
        ),
        cancelling="1.5 * ss_regression",
        measure=_residual_squares,
        uses=("xbar", "ybar", "b1"),
        dimension=(2, 0),
        domain=POSITIVE,
        mistakes=(
            Mistake("mean-square-as-rss", "sigma2", "This is the mean square. The sum is not divided."),
            Mistake("wrong-sum-of-squares", "ss_regression", "This is the part that the line explains."),
            Mistake("total-as-rss", "syy", "Measure from the line, not from the mean of y."),
        ),
    ),
    Quantity(
        "sigma2",
        r"\hat{\sigma}^2",
        (
            Route("rss / df"),
            Route("sigma^2", backward=True),
            Route("ss_regression / f", backward=True),
        ),
        implied=("se_b1^2 * sxx",),
        dimension=(2, 0),
        domain=POSITIVE,
        mistakes=(
            *wrong_divisors("sigma2 * {}", CLASSIC, inherited=False),
            Mistake("not-squared", "sigma", "This is in the units of y. A variance is in their square."),
            Mistake("rss-undivided", "rss", "This is the sum of squares. It has still to be divided."),
            Mistake(
                "variance-of-y",
                "syy / (n - 1)",
                "This is the spread of y about its mean. The error variance is the spread about the line.",
            ),
            Mistake(
                "wrong-sum-of-squares",
                "ss_regression / df",
                "You used the sum of squares that the line explains, not the one that it leaves over.",
            ),
            Mistake(
                "shortcut-unsquared",
                "(syy - b1 * sxx) / df",
                "The two terms of your shortcut for the residual sum of squares have different units.",
            ),
        ),
    ),
    Quantity(
        "sigma",
        r"\hat{\sigma}",
        (Route("sqrt(sigma2)"),),
        dimension=(1, 0),
        domain=POSITIVE,
        mistakes=(
            Mistake("no-root", "sigma2", "This is the variance. Its root is in the units of y."),
            Mistake(
                "rmse",
                "sqrt(rss / n)",
                "This is the root mean squared error, whose divisor ignores the fitted coefficients.",
                CLASSIC,
            ),
            wrong_divisors("sigma * sqrt({})", CLASSIC, inherited=False)[1],
            Mistake("divided-twice", "sqrt(sigma2 / df)", "The mean square was already divided once."),
        ),
    ),
    Quantity(
        "r",
        "r",
        (
            Route("sxy / sqrt(sxx * syy)"),
            Route("sxy / (sqrt(sxx) * sqrt(syy))"),
            Route("sign(b1) * sqrt(r2)", backward=True),
            Route("b1 * sqrt(sxx / syy)"),
        ),
        stable="sxy / (sqrt(sxx) * sqrt(syy))",
        domain=(-1, 1),
        mistakes=(
            Mistake("r-sign-lost", "abs(r)", "A correlation has the sign of the slope.", when="r < 0"),
            Mistake(
                "r-no-root", "sxy / (sxx * syy)", "The units cancel only with a root in the denominator."
            ),
            Mistake("r2-for-r", "r2", "This is the square of the correlation.", NEAR),
        ),
    ),
    Quantity(
        "r2",
        "R^2",
        (
            Route("1 - rss / syy", "paper"),
            Route("ss_regression / syy"),
            Route("r^2"),
            Route("sxy^2 / (sxx * syy)"),
            Route("f / (f + df)", backward=True, twice="f"),
            Route("1 - (1 - adjusted_r2) * df / (n - 1)", "paper", backward=True),
        ),
        stable="ss_regression / (ss_regression + rss)",
        kind="probability",
        domain=(0, 1),
        mistakes=(
            Mistake("r-for-r2", "abs(r)", "This is the size of the correlation, not the share explained."),
            Mistake("unexplained-share", "rss / syy", "This is the share that the line leaves unexplained."),
            Mistake("adjusted", "adjusted_r2", "This is the adjusted figure, not the plain one."),
            Mistake(
                "uncentred-r2",
                "sum_xy^2 / (sum_xx * sum_yy)",
                "This belongs to a line through the origin. The model has an intercept.",
                CLASSIC,
            ),
        ),
    ),
    Quantity(
        "adjusted_r2",
        r"R^2_{\mathrm{adj}}",
        (Route("1 - (1 - r2) * (n - 1) / df", "paper"), Route("1 - sigma2 / (syy / (n - 1))", "paper")),
        kind="probability",
        domain=(-inf, 1),
        mistakes=(Mistake("unadjusted", "r2", "This is the plain figure, not the adjusted one.", NEAR),),
    ),
)
