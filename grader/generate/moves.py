"""Small changes that keep a mean: one value goes up, and another goes down by as much."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.exercise.schema import Predictor
from grader.generate.means import to_decimals
from grader.regression.line.sums import Sums
from grader.regression.samples import Array, Samples

MOST_MOVABLE = 10
# An x moves by this share of its range, or by a unit in its last digit if that is more.
X_STEP = 0.003


class Moves:
    """A move is known by its place among all ordered pairs of movable points. Move 0 changes nothing."""

    def __init__(self, samples: Samples, largest_n: int) -> None:
        self._samples = samples
        self._rows = np.rint(np.linspace(0, 1, min(largest_n, MOST_MOVABLE))[:, None] * (samples.n - 1))

    def of_y(self, x: Array, y: Array, step: float) -> Sums:
        """The sums after each move."""
        sums = Sums.of(Samples(x, y, self._samples.n))
        return sums.after_moves(self._samples.row(x, self._rows), self._samples.row(y, self._rows), step)

    def of_x(self, variable: Predictor) -> Array:
        """Sxx after each move; NaN for one that would leave the range."""
        assert variable.range
        (low, high), unit = variable.range, 10.0 ** -(variable.decimals or 0)
        step, x = _x_units(variable) * unit, self._samples.row(self._samples.x, self._rows)
        stays = (x + step < high + unit / 2)[:, None] & (x - step > low - unit / 2) & (x[:, None] != x)
        stays[0, 0] = True
        sxx = self.of_y(self._samples.x, self._samples.x, step).syy
        return np.where(stays.reshape(sxx.shape), sxx, np.nan)

    def moved_x(self, variable: Predictor, move: NDArray[Any]) -> Array:
        samples, decimals = self._samples, variable.decimals or 0
        x = to_decimals(np.rint(samples.x * 10.0**decimals) + _x_units(variable) * self.signs(move), decimals)
        return np.where((np.diff(samples.x, axis=0) >= 0).all(axis=0), samples.in_order(x), x)

    def signs(self, move: NDArray[Any]) -> Array:
        """1 for the value that goes up, and −1 for the one that goes down."""
        up, down = (self._samples.row(self._rows, place) for place in np.divmod(move, len(self._rows)))
        row = np.arange(len(self._samples.x))[:, None]
        return self._samples.padded(1.0 * (row == up) - (row == down))


def _x_units(variable: Predictor) -> int:
    assert variable.range
    return max(1, round(X_STEP * (variable.range[1] - variable.range[0]) * 10.0 ** (variable.decimals or 0)))
