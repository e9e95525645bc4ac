"""How likely it is that answers would match another student's by chance, judged by the class's keys."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from grader.regression.samples import Array

# The density of keys near a value is judged from this many of them.
NEAREST = 12
# A number with less than this share of its spread left, once others are known, is no further evidence.
DETERMINED = 0.08


class Coincidence:
    """`keys` has a row for each student and a column for each number that is asked for."""

    def __init__(self, keys: Array) -> None:
        self._keys = keys
        self._sorted = np.sort(keys, axis=0)
        self._freedoms: dict[tuple[int, ...], float] = {}

    def alone(self, column: int, centres: Array, reach: Array) -> Array:
        """The chance that one more student's key is within `reach` of each of these keys."""
        keys = self._sorted[:, column]
        others = len(keys) - 1
        inside = keys.searchsorted(centres + reach, "right") - keys.searchsorted(centres - reach) - 1
        # A class is too small to count rare events in, so their chance comes from the local density.
        span = min(NEAREST, others)
        first = np.clip(keys.searchsorted(centres) - span // 2, 0, others - span)
        with np.errstate(all="ignore"):
            smooth = np.nan_to_num(2 * reach * span / (keys[first + span] - keys[first]), nan=np.inf)
        return np.asarray(np.minimum(np.maximum(inside, smooth) / others, 1))

    def together(self, columns: Sequence[int], chances: Sequence[float]) -> float:
        """The chance of all these matches at once. A slope says much about its intercept, for example."""
        counted: list[int] = []
        product = 1.0
        for chance, column in sorted(zip(chances, columns, strict=True)):
            freedom = self._freedom(column, counted)
            if freedom > max(chance, DETERMINED):
                product *= chance / freedom
                counted.append(column)
        return product

    @cached_property
    def _scores(self) -> Array:
        """Each key's rank as a normal score, which makes most relations between answers straight."""
        ranks: list[NDArray[np.intp]] = [
            ordered.searchsorted(keys) + ordered.searchsorted(keys, "right")
            for keys, ordered in zip(self._keys.T, self._sorted.T, strict=True)
        ]
        return _standardised(ndtri(np.array(ranks).T / (2 * len(self._keys))))

    @cached_property
    def _correlations(self) -> list[Array]:
        """Of the scores, and of the keys themselves, which tie an interval's ends to its centre."""
        scales = self._scores, _standardised(self._keys)
        return [np.einsum("ij,ik->jk", each, each) / len(each) for each in scales]

    def _freedom(self, column: int, known: Sequence[int]) -> float:
        """The share of a column's spread that is left when the `known` columns are."""
        if not known:
            return 1.0
        case = (column, *sorted(known))
        if case not in self._freedoms:
            count = len(self._keys)
            left = min(_unexplained(each, column, known) for each in self._correlations)
            spare = count - 1 - len(known)
            straight = math.sqrt(max(left, 0) * (count - 1) / spare) if spare > 0 else 0.0
            singly = (
                [self._freedom(column, [other]) for other in known] if known[1:] else [self._roughness(*case)]
            )
            self._freedoms[case] = min(1.0, straight, *singly)
        return self._freedoms[case]

    def _roughness(self, column: int, other: int) -> float:
        """The spread of either between neighbours in the other. It sees bends, as of p against t."""
        steps = (
            np.diff(self._scores[self._keys[:, by].argsort(), of])
            for of, by in ((column, other), (other, column))
        )
        return min(math.sqrt(float((each**2).mean()) / 2) for each in steps)


def _standardised(values: Array) -> Array:
    spread = values.std(axis=0)
    return np.asarray((values - values.mean(axis=0)) / np.where(spread > 0, spread, 1))


def _unexplained(correlations: Array, column: int, known: Sequence[int]) -> float:
    """1 − R², for one column regressed on others."""
    among, towards = correlations[np.ix_(known, known)], correlations[known, column]
    return 1 - float(towards @ np.linalg.lstsq(among, towards, rcond=None)[0])
