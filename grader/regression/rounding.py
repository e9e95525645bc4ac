"""Interval arithmetic that follows a student's rounding.

Rounding is monotone, so carrying the least and greatest value through each step of a formula
covers every mix of roundings at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from grader.regression.formula import FUNCTIONS
from grader.regression.samples import Array, Mask, Samples

# A value this close to half-way, in units of its last kept digit, may be rounded either way.
TIE = 1e-7
_LEAST_POWER = -323
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(_LEAST_POWER, 309)])


class Range(NamedTuple):
    """The least and greatest value, for each data set. NaN marks a value that does not exist."""

    low: Array
    high: Array

    @classmethod
    def point(cls, value: Array) -> "Range":
        return cls(value, value)

    @property
    def size(self) -> Array:
        return np.maximum(np.abs(self.low), np.abs(self.high))

    def widened(self, margin: Array | float) -> "Range":
        return Range(self.low - margin, self.high + margin)

    def clipped(self, least: Array | float, greatest: Array | float) -> "Range":
        outside = (self.high < least) | (self.low > greatest)
        return Range(np.maximum(self.low, least), np.minimum(self.high, greatest)).only(~outside)

    def only(self, where: Mask) -> "Range":
        return Range(np.where(where, self.low, np.nan), np.where(where, self.high, np.nan))

    def holds(self, value: Array) -> Mask:
        return self.meets(Range.point(value))

    def meets(self, other: "Range") -> Mask:
        return (self.low <= other.high) & (other.low <= self.high)


def hull(*ranges: Range) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return Range(reduce(np.fmin, lows), reduce(np.fmax, highs))


def last_place(value: Array, figures: int) -> Array:
    """One unit in the last of `figures` significant figures; next to nothing for zero."""
    size = np.fmin(np.fmax(np.abs(value), 1e-300), 1e300)
    power = np.floor(np.log10(size) + 1e-14).astype(np.intp)
    return _POWERS_OF_TEN[power + (1 - figures - _LEAST_POWER)]


def to_figures(value: Array, figures: int) -> Array:
    """Round to significant figures, half-way values away from zero as taught in school."""
    unit = last_place(value, figures)
    return _times_unit(np.copysign(np.floor(np.abs(value) / unit + 0.5 + TIE), value), unit) + 0.0


def outward(span: Range, figures: int) -> Range:
    """The nearest range with short decimal ends that holds `span`, float error aside."""
    low_unit, high_unit = last_place(span.low, figures), last_place(span.high, figures)
    return Range(
        _times_unit(np.floor(span.low / low_unit + 1e-4), low_unit) + 0.0,
        _times_unit(np.ceil(span.high / high_unit - 1e-4), high_unit) + 0.0,
    )


def _times_unit(count: Array, unit: Array) -> Array:
    """The float nearest to the decimal count × unit, so that a typed end of a band compares equal to it."""
    # Powers of ten from 1 to 1e22 are exact floats, so one division or product rounds correctly.
    with np.errstate(all="ignore"):
        result = np.where(unit < 1, count / np.rint(1 / unit), count * unit)
    extreme = ((unit < 1e-15) | (unit > 1e22)) & np.isfinite(count) & (count != 0)
    result[extreme] = [
        float(f"{whole:.0f}e{np.log10(size):.0f}")
        for whole, size in zip(count[extreme], unit[extreme], strict=True)
    ]
    return np.where(count == 0, 0.0, result)


def kept(span: Range, figures: int) -> Range:
    """All that a value in `span` can become when at least `figures` significant figures are kept."""
    # Negating the upper end lets one pass find how far down each end can go.
    ends = np.array([span.low, -span.high])
    unit = last_place(ends, figures)
    with np.errstate(all="ignore"):
        scaled = ends / unit
        # No rounding to more figures moves a value further than rounding to one more does.
        finer = scaled - np.abs(scaled - np.rint(scaled * 10) / 10)
        low, high = np.fmin(ends, np.minimum(finer, np.ceil(finer - (0.5 + TIE))) * unit)
    return Range(low, -high)


@dataclass(frozen=True)
class Rounded:
    """Arithmetic in which any step may be rounded to `figures` or more; `None` rounds nothing."""

    samples: Samples
    figures: int | None

    def constant(self, number: float) -> Range:
        return Range.point(np.full_like(self.samples.n, number))

    def apply(self, operation: str, operands: Sequence[Range]) -> Range:
        result = self._unrounded(operation, operands)
        is_copied = operation in ("negate", "abs", "sign")
        return result if self.figures is None or is_copied else kept(result, self.figures)

    def _unrounded(self, operation: str, operands: Sequence[Range]) -> Range:
        first, last = operands[0], operands[-1]
        match operation:
            case "+":
                return Range(first.low + last.low, first.high + last.high)
            case "-":
                return Range(first.low - last.high, first.high - last.low)
            case "negate":
                return Range(-first.high, -first.low)
            case "abs":
                return _magnitude(first)
            case "total":
                return Range(*map(self.samples.total, first))
            case "mean":
                return Range(*map(self.samples.mean, first))
            case "*":
                return _extremes([a * b for a in first for b in last])
            case "/":
                return _quotient(first, last)
            case "^":
                return _power(first, last)
            case "sqrt" | "log":
                operands = [first.clipped(0.0, np.inf)]
        compute = FUNCTIONS[operation].compute
        # A second argument is a number of degrees of freedom, which nobody rounds.
        return _extremes([compute(end, *(other.low for other in operands[1:])) for end in operands[0]])


def _extremes(corners: list[Array]) -> Range:
    return Range(reduce(np.minimum, corners), reduce(np.maximum, corners))


def _magnitude(span: Range) -> Range:
    return Range(np.maximum(np.maximum(span.low, -span.high), 0.0), span.size)


def _quotient(dividend: Range, divisor: Range) -> Range:
    # An end at zero takes the sign of the rest of the range, and so does the infinity that it gives.
    quotient = _extremes([a / b for a in dividend for b in (divisor.low + 0.0, -(0.0 - divisor.high))])
    through_zero = (divisor.low < 0) & (divisor.high > 0)
    return Range(np.where(through_zero, -np.inf, quotient.low), np.where(through_zero, np.inf, quotient.high))


def _power(base: Range, exponent: Range) -> Range:
    if (exponent.low == 2).all() and (exponent.high == 2).all():
        return Range(*map(np.square, _magnitude(base)))
    nearest_zero = np.clip(0.0, base.low, base.high)
    return _extremes([a**b for a in (*base, nearest_zero) for b in exponent])
