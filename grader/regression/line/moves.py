"""What happens to the fit when one y goes up and another goes down by as much."""

from typing import NamedTuple

from grader.regression.fits import Fits
from grader.regression.samples import Array, Samples


class Cancelling(NamedTuple):
    """A number that goes, to some power, into a term of Syy − SSreg or Syy − RSS."""

    formula: str
    power: int
    term: str
    # Otherwise it is used only once it has been given as an answer.
    in_working: bool = True


CANCELLING = (
    Cancelling("syy", 1, "syy"),
    Cancelling("sxy", 2, "ss_regression"),
    Cancelling("sxy / (n - 1)", 2, "ss_regression"),
    Cancelling("b1", 2, "ss_regression"),
    Cancelling("b1^2", 1, "ss_regression"),
    Cancelling("ss_regression", 1, "ss_regression"),
    Cancelling("r", 2, "ss_regression", in_working=False),
    Cancelling("r2", 1, "ss_regression", in_working=False),
    Cancelling("rss", 1, "rss"),
    Cancelling("sigma2", 1, "rss", in_working=False),
    Cancelling("sigma", 2, "rss", in_working=False),
)


def after_moves(fits: Fits, x: Array, y: Array, step: Array) -> Fits:
    """The fit for each ordered pair of these points, along the first axis. The means do not change."""
    x_gap, y_gap = ((values[:, None] - values).reshape(len(x) ** 2, -1) for values in (x, y))
    is_two_points = (x_gap != 0) | (y_gap != 0)
    sxy = fits["sxy"] + step * x_gap
    syy = fits["syy"] + 2 * step * (y_gap + step) * is_two_points
    sums = {"sxx": fits["sxx"], "sxy": sxy, "syy": syy, "rss": syy - sxy**2 / fits["sxx"]}
    return Fits(fits.table, Samples(x, y, fits["n"]), known=sums)
