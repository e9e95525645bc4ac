"""Rounds data so that their mean is exact in a few figures.

Σxy − n·x̄·ȳ magnifies any rounding of a mean, so by-hand data have means that need none.
"""

import numpy as np

from grader.regression.rounding import last_place
from grader.regression.samples import Array, Mask, Samples


def to_decimals(units: Array, decimals: int) -> Array:
    """Whole units of the last decimal place, as the floats that their printed digits read as."""
    return (units / 10.0**decimals if decimals > 0 else units * 10.0**-decimals) + 0.0


def nudged(exact: Array, shape: Samples, figures: tuple[int, ...], largest_shift: Array) -> Array:
    """Round `exact` to whole units, moving a few by one unit to make the mean exact in the first of `figures`
    that needs a mean shift of at most `largest_shift` units."""
    total, n = shape.total(np.rint(exact)), shape.n
    change = np.zeros_like(total)
    for count in reversed(figures):
        grid = last_place(np.where(total == 0, 1.0, total / n), count)
        finer = np.rint(np.clip(1 / grid, 1, 1e15)).astype(np.int64)
        step = n * np.rint(np.maximum(grid, 1)) / np.gcd(n.astype(np.int64), finer)
        needed = np.rint(shape.total(exact) / step) * step - total
        change = np.where(np.abs(needed) <= n * np.maximum(largest_shift, 0.75), needed, change)
    return with_total(exact, shape, total + change)


def with_whole_mean(exact: Array, shape: Samples, largest_shift: Array) -> Array:
    """Shift `exact` to make its mean whole, where that is a small enough shift. Deviations from such a mean
    are short, so that their products need little rounding."""
    shift = np.rint(mean := shape.mean(exact)) - mean
    return exact + np.where(np.abs(shift) <= largest_shift, shift, 0.0)


def with_total(exact: Array, shape: Samples, total: Array) -> Array:
    """Round `exact` to whole units that add up to `total`."""
    units = np.rint(exact)
    change = total - shape.total(units)
    everyone, some = np.divmod(np.abs(change), shape.n)
    # The values that were rounded furthest the other way move first, which disturbs the data least.
    reluctance = np.where(shape.present, np.sign(change) * (units - exact), np.inf)
    ranks = reluctance.argsort(axis=0, kind="stable").argsort(axis=0)
    return np.asarray(units + np.sign(change) * (everyone + (ranks < some)))


def is_exact(mean: Array, figures: int) -> Mask:
    scaled = mean / last_place(mean, figures)
    return np.asarray(np.abs(scaled - np.rint(scaled)) < 1e-7)
