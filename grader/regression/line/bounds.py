"""Bounds for the routes that step-by-step intervals cannot follow."""

import numpy as np

from grader.regression.formula import FUNCTIONS, parse
from grader.regression.quantity import Working
from grader.regression.rounding import TIE, Range, Rounded, hull, last_place
from grader.regression.samples import Array

# The rows of a short t table beyond 30 degrees of freedom. Longer tables have rows between these.
TABLE_ROWS = np.array([30.0, 40.0, 60.0, 120.0])
# Rounding errors do not all push one way; this many standard deviations bound their sum. That of a few
# points has a shorter tail.
ROUNDING_SIGMAS, ROUNDING_SIGMAS_OF_FEW, FEW_POINTS = 5.0, 4.0, 15

# The rule says not to round a product before subtracting it. This many σ̂ of that are forgiven.
PRODUCT_ROUNDING = 0.02

ABOUT_A_LINE = "true_rss + n * (b0 - true_b0 + (b1 - true_b1) * true_xbar)^2 + (b1 - true_b1)^2 * true_sxx"


def from_residuals(working: Working) -> Range:
    """The sum of squared residuals from a line with rounded coefficients.

    Intervals through each residual would let every point have a different line. One line that is
    off has an exact sum of squares; only the rounding of fitted values is added.
    """
    samples, exact, held, figures = working
    line = {"b0": held("b0"), "b1": held("b1")}
    squares = parse(ABOUT_A_LINE).evaluate(
        Rounded(samples, None), lambda name: line.get(name) or Range.point(exact(name.removeprefix("true_")))
    )
    products = [slope * samples.x for slope in line["b1"]]
    fitted = np.array([intercept + product for intercept in line["b0"] for product in products])
    residuals = np.abs(samples.y - fitted).max(axis=0)
    of_product, of_fitted = (last_place(np.abs(each), figures) / 2 for each in (np.array(products), fitted))
    # Where both round to one place, the second rounding shifts all points alike, and residuals add up to 0.
    in_step = (np.ptp(of_fitted, axis=(0, 1)) == 0) & (of_product.min(axis=(0, 1)) >= of_fitted[0, 0])
    of_product = np.minimum(of_product.max(axis=0), PRODUCT_ROUNDING * exact("sigma"))
    of_fitted = of_fitted.max(axis=0)
    second_order = samples.total((of_product + of_fitted) ** 2)
    larger, smaller = np.maximum(of_product, of_fitted), np.minimum(of_product, of_fitted) * ~in_step
    worst = 2 * samples.total(residuals * (larger + smaller))
    deviation = 2 * np.sqrt(samples.total(residuals**2 * (larger**2 + smaller**2)) / 3)
    sigmas = np.where(samples.n <= FEW_POINTS, ROUNDING_SIGMAS_OF_FEW, ROUNDING_SIGMAS)
    of_fitted_values = np.minimum(worst, sigmas * deviation)
    # Rounding a residual counts twice in its square, and rounding the square counts once.
    low, high = (
        end * (1 + side * 1.5 * 10.0 ** (1 - figures)) for end, side in zip(squares, (-1, 1), strict=True)
    )
    return Range(low - of_fitted_values, high + of_fitted_values + second_order)


def three_decimals(value: Array) -> Range:
    return Range(np.ceil(value * 1000 - 0.5 - TIE) / 1000, np.floor(value * 1000 + 0.5 + TIE) / 1000)


def from_t_table(probability: Array, df: Array, *, nearby_rows: bool) -> Range:
    """A quantile read to three decimals, from its own row or the rows on either side of a gap."""
    rows = [df]
    if nearby_rows:
        gap = np.clip(np.searchsorted(TABLE_ROWS, df), 1, len(TABLE_ROWS) - 1)
        in_a_gap = (df > TABLE_ROWS[0]) & ~np.isin(df, TABLE_ROWS)
        rows += [np.where(in_a_gap, TABLE_ROWS[side], df) for side in (gap - 1, gap)]
        # Past the last row the sheet prints the quantiles, and only that last row is near.
        rows[1] = np.where(df > TABLE_ROWS[-1], df, rows[1])
    return hull(*(three_decimals(FUNCTIONS["t_quantile"].compute(probability, row)) for row in rows))
