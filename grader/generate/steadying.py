"""Changes data a little, so that rounding does little harm to the sums of squares.

Syy − β̂1·Sxy magnifies any rounding by 1 / (1 − R²). Data whose slope and sums hardly change when rounded
keep a wrong divisor out of the band. So such sums are sought near the drawn ones, and the data led to them.
"""

import numpy as np
from numpy.typing import NDArray

from grader.exercise.blueprint import Blueprint
from grader.generate.means import to_decimals, with_total
from grader.generate.moves import Moves
from grader.generate.sway import sway
from grader.regression.line.sums import Sums
from grader.regression.rounding import last_place, to_figures
from grader.regression.samples import Array, Mask, Samples

# Below this sway, the least change to the data is preferred to a steadier one.
HARMLESS = 0.4
# The slope moves by at most this many standard errors, and RSS by at most this share.
SLOPE_LEEWAY, RSS_LEEWAY = 0.3, 0.05
# The sway that using all of it must save. Otherwise students with the same x crowd onto a few slopes.
STRAY_COST = 1.0
SPREADS_TRIED, SLOPES_TRIED, MOVES_TRIED = 4, 5, 12
# To miss the intended RSS matters less than to miss Sxy, which settles the slope.
RSS_WEIGHT = 0.15


@np.errstate(all="ignore")
def steadied(blueprint: Blueprint, drawn: Samples, columns: Mask, *, moves_x: bool) -> Samples:
    """`drawn`, with those in `columns` changed where that helps. Their means stay, and nearly their fits."""
    if not (columns.any() and blueprint.differences):
        return drawn
    needy = np.flatnonzero(columns)
    before = sway(blueprint, Sums.of(drawn.columns(needy)), drawn.n[needy])
    needy, before = needy[before > HARMLESS], before[before > HARMLESS]
    if not len(needy):
        return drawn
    steadying = _Steadying(blueprint, drawn.columns(needy))
    changed, after = steadying.led_to(*steadying.target(moves_x))
    x, y, helps = drawn.x.copy(), drawn.y.copy(), after < before
    x[:, needy[helps]], y[:, needy[helps]] = changed.x[:, helps], changed.y[:, helps]
    return Samples(x, y, drawn.n)


class _Steadying:
    def __init__(self, blueprint: Blueprint, drawn: Samples) -> None:
        self.blueprint, self.drawn, self.first = blueprint, drawn, Sums.of(drawn)
        self.moves = Moves(drawn, blueprint.largest_n)
        self.working_figures = blueprint.exercise.figures + 1
        self.decimals = blueprint.exercise.data.y.decimals or 0

    def target(self, moves_x: bool) -> tuple[Sums, Array]:
        """Steady sums, and the x values that go with them."""
        drawn, first, variable = self.drawn, self.first, self.blueprint.exercise.data.x
        spreads = self.moves.of_x(variable) if moves_x else first.sxx[None]
        tidiest = _least(self._remainder(spreads) + self._remainder(spreads / (drawn.n - 1)), SPREADS_TRIED)
        x_moves = np.tile(tidiest, (SLOPES_TRIED, 1))
        sxx = drawn.row(spreads, x_moves)
        sxy = self._reachable(np.repeat(self._round_slopes(), len(tidiest), axis=0) * sxx)
        targets = Sums(sxx, sxy, to_figures(first.rss + sxy**2 / sxx, self.working_figures))
        best, _ = self._steadiest(targets)
        target = Sums(*(drawn.row(each, best) for each in targets))
        return target, self.moves.moved_x(variable, drawn.row(x_moves, best)) if moves_x else drawn.x

    def led_to(self, target: Sums, x: Array) -> tuple[Samples, Array]:
        """Tilts and scales y to give these sums, and makes up for rounding it. Gives the sway too."""
        drawn, scale = self.drawn, 10.0**self.decimals
        mean, along = drawn.mean(drawn.y), x - drawn.mean(x)
        residuals = drawn.y - mean - self.first.slope * (drawn.x - drawn.mean(drawn.x))
        residuals -= along * drawn.total(residuals * along) / target.sxx
        exact = mean + target.slope * along + residuals * np.sqrt(target.rss / drawn.total(residuals**2))
        units = drawn.padded(with_total(exact * scale, drawn, np.rint(drawn.total(drawn.y) * scale)))

        def nearest(count: int) -> tuple[NDArray[np.intp], Sums]:
            sums = self.moves.of_y(x, units / scale, 1 / scale)
            misses = np.abs(target.slope * (sums.sxy - target.sxy)) + RSS_WEIGHT * np.abs(
                sums.rss - target.rss
            )
            moves = _least(misses, count)
            return moves, Sums(sums.sxx, drawn.row(sums.sxy, moves), drawn.row(sums.syy, moves))

        units += self.moves.signs(nearest(1)[0][0])
        moves, sums = nearest(MOVES_TRIED)
        best, left = self._steadiest(sums)
        units += self.moves.signs(drawn.row(moves, best))
        return Samples(x, to_decimals(units, self.decimals), drawn.n), left

    def _remainder(self, value: Array) -> Array:
        return np.abs(to_figures(value, self.working_figures) / value - 1)

    def _round_slopes(self) -> Array:
        figures, slope = self.working_figures - self.blueprint.reports("b1"), self.first.slope
        offsets = np.arange(SLOPES_TRIED)[:, None] - SLOPES_TRIED // 2
        return to_figures(slope, figures) + offsets * last_place(slope, figures)

    def _reachable(self, sxy: Array) -> Array:
        """A round value near `sxy`, as far as whole units of x and y can make one."""
        variable, step = self.blueprint.exercise.data.x, 10.0**-self.decimals
        sxy = to_figures(sxy, self.working_figures)
        if variable.transform:
            return sxy
        scale = 10.0 ** (variable.decimals or 0)
        grid = (
            step / scale * np.gcd.reduce(np.rint((self.drawn.x - self.drawn.x[0]) * scale).astype(np.int64))
        )
        return np.asarray(self.first.sxy + np.rint((sxy - self.first.sxy) / grid) * grid)

    def _steadiest(self, sums: Sums) -> tuple[NDArray[np.intp], Array]:
        """For each data set, the best of these alternatives, and its sway: infinite if all stray too far."""
        first, n = self.first, self.drawn.n
        strays = np.maximum(
            np.abs(sums.slope - first.slope) / (SLOPE_LEEWAY * np.sqrt(first.rss / (n - 2) / first.sxx)),
            np.abs(sums.rss / first.rss - 1) / RSS_LEEWAY,
        )
        near, sways = strays <= 1, np.full(strays.shape, np.inf)
        *each, sizes = (values[near] for values in np.broadcast_arrays(*sums, n))
        sways[near] = sway(self.blueprint, Sums(*each), sizes)
        best = (np.clip(sways, HARMLESS, 1e6) + STRAY_COST * np.fmin(strays, 1e9)).argmin(axis=0)
        return best, self.drawn.row(sways, best)


def _least(values: Array, count: int) -> NDArray[np.intp]:
    """The rows of each column's least values."""
    return values.argsort(axis=0, kind="stable")[:count]
