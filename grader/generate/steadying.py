"""Moves a few y values a little, so that rounding does little harm to the sums of squares.

Syy − β̂1·Sxy magnifies any rounding by 1 / (1 − R²). Data whose slope and sums hardly change when rounded
keep a wrong divisor out of the band, and moving pairs of values finds them far sooner than chance does.
"""

import numpy as np
from numpy.typing import NDArray

from grader.exercise.blueprint import Blueprint
from grader.generate.means import to_decimals
from grader.regression.fits import Fits
from grader.regression.formula import parse
from grader.regression.line.moves import CANCELLING, after_moves
from grader.regression.quantity import Term
from grader.regression.rounding import last_place
from grader.regression.samples import Array, Mask, Samples

# The size of each move, as a share of σ̂. None is less than one unit in the last digit.
STEPS = (1 / 8, 1 / 20, 1 / 100)
MOST_MOVABLE = 10
# Data are left alone once rounding moves a sum by under this share of what a wrong divisor does.
HARMLESS = 0.15
# In all, the slope moves by at most this many standard errors, and RSS by at most this share.
SLOPE_LEEWAY, RSS_LEEWAY = 0.25, 0.05


@np.errstate(all="ignore")
def steadied(blueprint: Blueprint, drawn: Samples, columns: Mask) -> Array:
    """The y values of `drawn`. Those in `columns` may be moved, keeping the mean and nearly the same fit."""
    reported, decimals = blueprint.reported, blueprint.exercise.data.y.decimals or 0
    if not (columns.any() and blueprint.by_hand):
        return drawn.y
    used = blueprint.routes.used_for(reported, len(reported))
    differences = [name for name in ("rss", "ss_regression") if Term(name) in used]
    first, y, needy = Fits(blueprint.table, drawn), drawn.y.copy(), np.flatnonzero(columns)

    def fits_of(needy: NDArray[np.intp]) -> Fits:
        return Fits(blueprint.table, Samples(drawn.x[:, needy], y[:, needy], drawn.n[needy]))

    for share in STEPS if differences else ():
        fits = fits_of(needy)
        smallest = np.min([fits[name] for name in differences], axis=0)
        needy = needy[_rounding_error(blueprint, fits) > HARMLESS * smallest / (fits["n"] - 1)]
        if not len(needy):
            break
        fits = fits_of(needy)
        samples, count = fits.samples, min(blueprint.largest_n, MOST_MOVABLE)
        rows = np.rint(np.linspace(0, 1, count)[:, None] * (samples.n - 1))
        units = np.fmax(np.rint(share * fits["sigma"] * 10.0**decimals), 1)
        moved = after_moves(
            fits, samples.row(samples.x, rows), samples.row(samples.y, rows), units / 10.0**decimals
        )
        allowed = np.abs(moved["b1"] - first["b1"][needy]) <= SLOPE_LEEWAY * first["se_b1"][needy]
        allowed &= np.abs(moved["rss"] / first["rss"][needy] - 1) <= RSS_LEEWAY
        # The first pair is a point with itself, which moves nothing and so wins a tie.
        best = np.where(allowed, _rounding_error(blueprint, moved), np.inf).argmin(axis=0)
        up, down = (samples.row(rows, place) for place in np.divmod(best, count))
        row = np.minimum(np.arange(len(y))[:, None], samples.n - 1)
        change = units * (1 * (row == up) - (row == down))
        y[:, needy] = to_decimals(np.rint(samples.y * 10.0**decimals) + change, decimals)
    return y


def _rounding_error(blueprint: Blueprint, fits: Fits) -> Array:
    """Roughly how far rounding can move the difference of two sums of squares."""
    error = np.zeros_like(fits["syy"])
    for formula, power, term, in_working in CANCELLING:
        is_answer = Term(formula) in blueprint.reported
        if is_answer or in_working:
            value = fits.evaluate(parse(formula), Term(""))
            scaled = value / last_place(value, blueprint.exercise.figures + (not is_answer))
            error += power * fits[term] * np.abs(np.rint(scaled) / scaled - 1)
    return error
