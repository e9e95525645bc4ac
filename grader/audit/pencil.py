"""Rounding as students do it, one student to each column of an array."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from grader.regression.samples import Array

# Enough figures to stand for a calculator's memory.
FULL = 15
# Pushes a half-way value to either side, and is too small to move any other.
_NUDGE = 1e-9


class Pencil:
    """Some students round every step as far as the rule allows, some none, and the rest vary."""

    def __init__(self, random: np.random.Generator, students: int, figures: int) -> None:
        self.random, self.figures = random, figures
        self._eagerness = random.choice([1.0, 1.0, 0.5, 0.0], students)

    def rounded(self, value: Array, figures: Array | int) -> Array:
        with np.errstate(all="ignore"):
            unit = 10.0 ** (np.floor(np.log10(np.abs(value))) + 1 - figures)
            result = np.rint(value / unit + self.random.uniform(-_NUDGE, _NUDGE, value.shape)) * unit
            return np.asarray(np.where(np.abs(result - value) > 1e-13 * np.abs(value), result, value))

    def working(self, value: Array) -> Array:
        """One step of working, which keeps at least one figure more than an answer."""
        chance = self.random.random(value.shape)
        figures = np.where(chance < 1.5 * self._eagerness, self.figures + 2, FULL)
        return self.rounded(value, np.where(chance < self._eagerness, self.figures + 1, figures))

    def answer_figures(self) -> Array:
        """Most give just what is asked, and some give more."""
        return np.asarray(self.figures + self.random.choice([0.0] * 4 + [1.0, 3.0], len(self._eagerness)))

    def pick(self, ways: Sequence[Array]) -> Array:
        """For each student, one of the ways that gives them a number."""
        if len(ways) == 1:
            return ways[0]
        stacked = np.array(ways)
        appeal = self.random.random(stacked.shape) + np.isfinite(stacked)
        return np.asarray(stacked[appeal.argmax(axis=0), np.arange(stacked.shape[1])])


@dataclass(frozen=True, eq=False)
class Working(NDArrayOperatorsMixin):
    """A number on paper: the result of any operation on it may be rounded."""

    value: Array
    pencil: Pencil

    def __array_ufunc__(self, operation: np.ufunc, method: str, *operands: Any, **options: Any) -> "Working":
        result = operation(*map(bare, operands))
        is_free = operation in (np.negative, np.absolute, np.sign)
        return Working(result if is_free else self.pencil.working(result), self.pencil)


def bare(number: Any) -> Any:
    return number.value if isinstance(number, Working) else number


def total(column: Any) -> Any:
    """Adds each student's column. A short column is padded with NaN."""
    result = np.nansum(bare(column), axis=0)
    return Working(column.pencil.working(result), column.pencil) if isinstance(column, Working) else result
