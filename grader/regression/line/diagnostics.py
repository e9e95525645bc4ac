"""Measures of how plainly the data break each assumption, and the thresholds that call it plain.

Every `shows_...` condition needs its own measure to be high and its rivals to be low, so at most one
holds for a data set, and a data set in the doubtful middle meets none.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from grader.regression.line.estimates import residuals
from grader.regression.quantity import Lookup, Quantity, Route
from grader.regression.samples import Array, Samples


def _curvature(samples: Samples, value: Lookup, errors: Array) -> Array:
    """The share of the residual sum of squares that a term in x² would explain."""
    centred = samples.x - value("xbar")
    bend = centred**2 - value("sxx") / samples.n - centred * samples.total(centred**3) / value("sxx")
    return samples.total(bend * errors) ** 2 / samples.total(bend**2) / value("rss")


def _spread_ratio(samples: Samples, value: Lookup, errors: Array) -> Array:
    """The mean size of residuals in one outer third of x over that in the other, larger on top."""
    ranks = np.where(samples.present, samples.x, np.inf).argsort(axis=0, kind="stable").argsort(axis=0)
    third = samples.n // 3
    low, high = (samples.total(np.abs(errors) * end) for end in (ranks < third, ranks >= samples.n - third))
    return np.maximum(low / high, high / low)


def _moment(samples: Samples, value: Lookup, errors: Array, power: int) -> Array:
    return samples.mean((errors / np.sqrt(value("rss") / samples.n)) ** power)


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
    return Quantity(name, routes=(Route(" and ".join(clauses)),))


_STRAIGHT = "curvature <= 0.12"
_EVEN = "spread_ratio <= 1.7"
_INDEPENDENT = "abs(autocorrelation) <= 0.3"
_NO_OUTLIER = "largest_residual <= 3.2"
_NO_FAR_POINT = "largest_leverage <= 0.35"
_NO_LONE_POINT = "runner_up >= 0.6"

QUANTITIES = (
    _measure("curvature", _curvature),
    _measure("spread_ratio", _spread_ratio),
    _measure("skewness", partial(_moment, power=3)),
    _measure("kurtosis", partial(_moment, power=4)),
    _measure("autocorrelation", _autocorrelation),
    _measure("largest_residual", _largest_studentised),
    _measure("runner_up", _others_spread),
    Quantity("largest_leverage", measure=lambda samples, value: _leverages(samples, value).max(axis=0)),
    _condition("shows_curved", "curvature >= 0.5", "spread_ratio <= 2", _NO_LONE_POINT, _NO_FAR_POINT),
    _condition(
        "shows_changing_variance", "spread_ratio >= 3", _STRAIGHT, _INDEPENDENT, _NO_LONE_POINT, _NO_FAR_POINT
    ),
    _condition(
        "shows_skewed", "abs(skewness) >= 1.2", _STRAIGHT, _EVEN, _INDEPENDENT, _NO_LONE_POINT, _NO_FAR_POINT
    ),
    _condition(
        "shows_heavy_tails",
        "kurtosis >= 5.5 and abs(skewness) <= 0.7",
        _STRAIGHT,
        _EVEN,
        _INDEPENDENT,
        _NO_LONE_POINT,
        _NO_FAR_POINT,
    ),
    _condition(
        "shows_correlated", "autocorrelation >= 0.6", "curvature <= 0.2", _EVEN, _NO_LONE_POINT, _NO_FAR_POINT
    ),
    _condition("shows_outlier", "largest_residual >= 5 and runner_up <= 0.5", _STRAIGHT, _NO_FAR_POINT),
    _condition("shows_leverage", "largest_leverage >= 0.5"),
    _condition(
        "shows_no_fault",
        "abs(skewness) <= 0.5 and kurtosis <= 3.6",
        _STRAIGHT,
        _EVEN,
        _INDEPENDENT,
        _NO_OUTLIER,
        _NO_FAR_POINT,
    ),
)
