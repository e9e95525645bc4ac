"""Many data sets side by side, so that one NumPy call serves a whole class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Column = Sequence[float] | NDArray[Any]
Entry = TypeVar("Entry", bound=np.generic)

# A sum this small beside its terms is the float residue of an exact zero.
CANCELLED = 1e-12


def all_finite(values: object) -> Mask:
    """For each data set, along the last axis, whether all its values are finite."""
    finite = np.isfinite(np.asarray(values))
    return np.asarray(finite.reshape(-1, finite.shape[-1]).all(axis=0))


@dataclass(frozen=True)
class Samples:
    """One data set in each column. Shorter ones are padded with copies of their last point."""

    x: Array
    y: Array
    n: Array

    @classmethod
    def of(cls, pairs: Sequence[tuple[Column, Column]]) -> Self:
        sizes = [len(x) for x, _ in pairs]
        stacked = np.empty((2, max(sizes), len(pairs)))
        for column, (pair, size) in enumerate(zip(pairs, sizes, strict=True)):
            for axis, values in enumerate(pair):
                stacked[axis, :size, column] = values
                stacked[axis, size:, column] = values[-1]
        return cls(stacked[0], stacked[1], np.array(sizes, dtype=float))

    @cached_property
    def present(self) -> Mask:
        return np.arange(len(self.x))[:, None] < self.n

    def total(self, values: Array) -> Array:
        # Adding strictly in order keeps a result independent of the other columns, to the last bit.
        terms = np.where(self.present, values, 0.0)
        sums = terms.cumsum(axis=0)[-1]
        return np.where(np.abs(sums) < CANCELLED * np.abs(terms).sum(axis=0), 0.0, sums)

    def mean(self, values: Array) -> Array:
        rough = self.total(values) / self.n
        return rough + self.total(values - rough) / self.n

    def columns(self, chosen: NDArray[np.intp]) -> "Samples":
        return Samples(self.x[:, chosen], self.y[:, chosen], self.n[chosen])

    def padded(self, values: Array) -> Array:
        """`values` with each column's last one copied into the rows beyond it."""
        return self.row(values, np.minimum(np.arange(len(values))[:, None], self.n - 1))

    def in_order(self, values: Array) -> Array:
        return self.padded(np.sort(np.where(self.present, values, np.inf), axis=0))

    def row(self, values: NDArray[Entry], rows: NDArray[Any]) -> NDArray[Entry]:
        """One entry from each column, counted from 0."""
        return np.asarray(values[rows.astype(int), np.arange(len(self.n))])
