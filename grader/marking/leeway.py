"""Room in a band for work that is grouped in a way of its own, such as a slope from r and two deviations.

Such work is as honest as the listed routes, but there is no end to its forms. So it gets a general allowance,
and only as much of that as lets no further mistake in.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from grader.marking.reach import Reach
from grader.regression.formula import parse
from grader.regression.rounding import Range, hull, outward
from grader.regression.route_map import Derivation
from grader.regression.samples import Array

# The allowance is this many worst-case roundings of the part that cancels.
ROUNDINGS = 2
SHARES_TRIED = (0.2, 0.4, 0.6, 0.8, 1.0)


class LenientReach(Reach):
    def found(self, derivation: Derivation) -> Range:
        span, term = super().found(derivation), derivation.term
        if not (cancelling := self.fits.table[term.name].cancelling):
            return span
        margin = ROUNDINGS * 0.5 * 10.0**-self.figures * np.abs(self.fits.evaluate(parse(cancelling), term))
        return hull(span, Range.point(self.fits.value(term)).widened(margin))


def grown(
    band: list[Range], wider: list[Range], passing: Callable[[list[Range]], Array], figures: int
) -> list[Range]:
    """`band`, with each end in turn moved as far towards that of `wider` as adds nothing to `passing`."""
    listed, band, allowed = band, list(band), passing(band)
    for place, side in product(range(len(band)), Range._fields):
        start, goal = getattr(band[place], side), getattr(wider[place], side)
        for share in SHARES_TRIED if (start != goal).any() else ():
            was, end = (
                band[place],
                getattr(outward(Range.point(start + share * (goal - start)), figures), side),
            )
            band[place] = was._replace(**{side: end})
            will_do = (start != goal) & np.isfinite(end) & (passing(band) <= allowed)
            band[place] = was._replace(**{side: np.where(will_do, end, getattr(was, side))})
    return list(map(hull, listed, band))
