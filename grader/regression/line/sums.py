"""The three centred sums that settle a fit, for trying many small changes to the data at once."""

from typing import NamedTuple

from grader.regression.fits import Fits
from grader.regression.quantity import Table
from grader.regression.samples import Array, Samples

# What is found by subtracting one sum of squares from another, which magnifies any rounding.
DIFFERENCES = ("rss", "ss_regression")


class Sums(NamedTuple):
    """Each has a data set in every column, and may have alternatives down the rows."""

    sxx: Array
    sxy: Array
    syy: Array

    @classmethod
    def of(cls, samples: Samples) -> "Sums":
        x, y = (values - samples.mean(values) for values in (samples.x, samples.y))
        return cls(samples.total(x * x), samples.total(x * y), samples.total(y * y))

    @property
    def slope(self) -> Array:
        return self.sxy / self.sxx

    @property
    def rss(self) -> Array:
        return self.syy - self.slope * self.sxy

    def fits(self, table: Table, n: Array) -> Fits:
        """These have no points, so only what follows from the sums can be asked of them."""
        return Fits(table, Samples(n[None], n[None], n), known=self._asdict() | {"rss": self.rss})

    def after_moves(self, x: Array, y: Array, step: Array | float) -> "Sums":
        """For each ordered pair of these points: one y goes up and the other down. The means stay."""
        x_gap, y_gap = ((values[:, None] - values).reshape(len(x) ** 2, -1) for values in (x, y))
        is_two_points = (x_gap != 0) | (y_gap != 0)
        return Sums(self.sxx, self.sxy + step * x_gap, self.syy + 2 * step * (y_gap + step) * is_two_points)
