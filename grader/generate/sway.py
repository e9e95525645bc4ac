"""How far honest rounding can sway a difference of sums of squares, judged from the three sums alone."""

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.marking.reach import Reach
from grader.regression.line.sums import Sums
from grader.regression.samples import Array


def sway(blueprint: Blueprint, sums: Sums, n: Array) -> Array:
    """The length of the honest range, as a share of what dividing by n − 1 changes. Below 1 they part."""
    fits = sums.fits(blueprint.table, n)
    reach = Reach(blueprint, fits, blueprint.exercise.figures, printed={})
    shares = []
    for derivation in blueprint.differences:
        low, high = reach.found(derivation)
        shares.append((high - low) / fits.value(derivation.term) * (n - 1))
    return np.asarray(np.nan_to_num(np.max(shares, axis=0), nan=np.inf))
