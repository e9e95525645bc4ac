"""Measures of how plainly the data break each assumption, and the thresholds that call it plain.

Every `shows_...` condition needs its own measure to be high and its rivals to be low, so at most one
holds for a data set, and a data set in the doubtful middle meets none.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from grader.regression.line.estimates import residuals
from grader.regression.quantity import Lookup, Quantity, Route
from grader.regression.samples import Array, Samples

# The 95th percentile of a normal distribution, in interquartile ranges from its median.
NORMAL_TAIL = 1.219


def ranks_of(values: Array, n: Array) -> Array:
    """Ranks from 0 down each column; padding comes last."""
    rows = np.arange(len(values))[:, None]
    order = np.where(rows < n, values, np.inf).argsort(axis=0, kind="stable")
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, rows, axis=0)
    return ranks


def thirds_of(samples: Samples) -> NDArray[np.int_]:
    """0, 1 or 2 for the points with the lowest, middle and highest x. The outer two are the same size."""
    ranks, outer = ranks_of(samples.x, samples.n), np.rint(samples.n / 3)
    return np.asarray((ranks >= outer).astype(int) + (ranks >= samples.n - outer))


def bend_of(samples: Samples) -> Array:
    """What is left of x² after a line is fitted to it."""
    centred = samples.x - samples.mean(samples.x)
    squares = centred**2
    return (
        squares - samples.mean(squares) - centred * samples.total(centred * squares) / samples.total(squares)
    )


def _in_order(samples: Samples, values: Array) -> Callable[[Array | float], Array]:
    """Looks up the sorted values by a position from 0, which may fall between two."""
    ordered = samples.in_order(values)

    def at(position: Array | float) -> Array:
        position = position + np.zeros_like(samples.n)
        below, above = (samples.row(ordered, whole(position)) for whole in (np.floor, np.ceil))
        return np.asarray(below + (above - below) * (position % 1))

    return at


def _curvature(samples: Samples, value: Lookup, errors: Array) -> Array:
    """The share of the residual sum of squares that a term in x² would explain."""
    bend = bend_of(samples)
    return samples.total(bend * errors) ** 2 / samples.total(bend**2) / value("rss")


def _spread_ratio(samples: Samples, value: Lookup, errors: Array) -> Array:
    """The mean size of residuals in one outer third of x over that in the other, larger on top."""
    third = thirds_of(samples)
    low, high = (samples.total(np.abs(errors) * (third == end)) for end in (0, 2))
    return np.maximum(low / high, high / low)


def _skewness(samples: Samples, value: Lookup, errors: Array) -> Array:
    standardised = errors / np.sqrt(value("rss") / samples.n)
    return samples.mean(standardised * standardised**2)


def _tail_weight(samples: Samples, value: Lookup, errors: Array) -> Array:
    """How far the shorter tail reaches, to its 5% point, as a multiple of a normal one's reach."""
    at = _in_order(samples, errors)
    low, lower, median, upper, high = (at(share * (samples.n - 1)) for share in (0.05, 0.25, 0.5, 0.75, 0.95))
    return np.minimum(median - low, high - median) / (upper - lower) / NORMAL_TAIL


def _x_gap(samples: Samples, value: Lookup) -> Array:
    """The gap between the most remote x and the others, in lengths of their range."""
    at = _in_order(samples, samples.x)
    first, second, last_but_one, last = at(0), at(1), at(samples.n - 2), at(samples.n - 1)
    return np.maximum((second - first) / (last - second), (last - last_but_one) / (last_but_one - first))


def _autocorrelation(samples: Samples, value: Lookup, errors: Array) -> Array:
    return samples.total(errors * np.vstack([np.zeros_like(errors[:1]), errors[:-1]])) / value("rss")


def _leverages(samples: Samples, value: Lookup) -> Array:
    return 1 / samples.n + (samples.x - value("xbar")) ** 2 / value("sxx")


def _largest_studentised(samples: Samples, value: Lookup, errors: Array) -> Array:
    """The largest residual, in standard deviations estimated without its own point."""
    own_squares = errors**2 / (1 - _leverages(samples, value))
    studentised = np.sqrt(own_squares * (samples.n - 3) / (value("rss") - own_squares))
    return np.asarray(np.fmax.reduce(studentised, axis=0))


def _others_spread(samples: Samples, value: Lookup, errors: Array) -> Array:
    """The size of the second largest residual as a share of the largest."""
    sizes = np.sort(np.abs(errors) * samples.present, axis=0)
    return np.asarray(sizes[-2] / sizes[-1])


def _measure(name: str, compute: Callable[[Samples, Lookup, Array], Array]) -> Quantity:
    return Quantity(name, measure=lambda samples, value: compute(samples, value, residuals(samples, value)))


def _condition(name: str, *clauses: str) -> Quantity:
    return Quantity(name, routes=(Route(" and ".join(clauses)),), never_rounded=True)


_STRAIGHT = "curvature <= 0.12"
_EVEN = "spread_ratio <= 1.7"
_INDEPENDENT = "-0.5 <= autocorrelation <= 0.3"
_NO_FAR_POINT = "x_gap <= 0.5"
_NO_LONE_POINT = f"runner_up >= 0.6 and {_NO_FAR_POINT}"
_NORMAL = "abs(skewness) <= 0.5 and tail_weight <= 1.3"
_PATTERNLESS = f"{_STRAIGHT} and {_EVEN} and {_INDEPENDENT}"

QUANTITIES = (
    _measure("curvature", _curvature),
    _measure("spread_ratio", _spread_ratio),
    _measure("skewness", _skewness),
    _measure("tail_weight", _tail_weight),
    _measure("autocorrelation", _autocorrelation),
    _measure("largest_residual", _largest_studentised),
    _measure("runner_up", _others_spread),
    Quantity("x_gap", measure=_x_gap),
    _condition("shows_curved", "curvature >= 0.6", "spread_ratio <= 2", _NO_LONE_POINT),
    _condition("shows_changing_variance", "spread_ratio >= 3", _STRAIGHT, _INDEPENDENT, _NO_LONE_POINT),
    _condition("shows_skewed", "abs(skewness) >= 1.1", _PATTERNLESS, _NO_LONE_POINT),
    _condition(
        "shows_heavy_tails", "tail_weight >= 1.6 and abs(skewness) <= 0.7", _PATTERNLESS, _NO_LONE_POINT
    ),
    _condition("shows_correlated", "autocorrelation >= 0.6", _STRAIGHT, _EVEN, _NORMAL, _NO_LONE_POINT),
    _condition("shows_outlier", "largest_residual >= 5 and runner_up <= 0.5", _STRAIGHT, _NO_FAR_POINT),
    _condition("shows_leverage", "x_gap >= 1"),
    _condition("shows_no_fault", _PATTERNLESS, _NORMAL, _NO_LONE_POINT),
)


def condition_for(fault: str) -> str:
    """The name of the condition under which a fault is plain."""
    return "shows_no_fault" if fault == "none" else f"shows_{fault.replace('-', '_')}"
