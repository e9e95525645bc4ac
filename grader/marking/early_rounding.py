"""Recognises answers that are right but for rounding too soon.

Only particular habits are tried. A wide band would tell plainly wrong answers that they were nearly right.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import methodcaller

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.marking.follow_through import Answers
from grader.regression.fits import Fits
from grader.regression.formula import Exact
from grader.regression.quantity import Term
from grader.regression.rounding import last_place, to_figures
from grader.regression.samples import Array, Mask

ROUTES_TRIED = 3
# Beyond this share of the right answer, agreement with a habit is more likely chance.
FURTHEST = 0.5

Rounder = Callable[[Array], Array]


@dataclass(frozen=True)
class _EveryStep(Exact):
    rounder: Rounder

    def apply(self, operation: str, operands: Sequence[Array]) -> Array:
        result = super().apply(operation, operands)
        return self.rounder(result) if result.ndim == 1 else result


def _result(
    blueprint: Blueprint, fits: Fits, target: Term, rounder: Rounder, what: str, choice: int
) -> Array:
    """`target` by each quantity's nth route, rounding the coefficients as read off a screen or as worked out,
    or every quantity, or every step."""
    arithmetic = _EveryStep(fits.samples, rounder) if what == "steps" else Exact(fits.samples)

    @cache
    def value(term: Term) -> Array:
        quantity, routes = fits.table[term.name], blueprint.written_routes.forward[term]
        if quantity.never_rounded:
            return fits.value(term)
        result = fits.value(term)
        is_coefficient = term.name in fits.table["equation"].components
        if routes and not (what == "read off" and is_coefficient):
            route = routes[-1 if choice == ROUTES_TRIED - 1 else min(choice, len(routes) - 1)]
            result = route.formula.evaluate(
                arithmetic, lambda name: value(fits.table.term(name, term.settings))
            )
        is_rounded = is_coefficient or what in ("quantities", "steps")
        return rounder(result) if is_rounded and term != target else result

    return value(target)


def rounded_too_early(blueprint: Blueprint, fits: Fits, part: Answers) -> Mask:
    assert part.task.term
    terms, key = blueprint.needed_by(part.task), np.array(fits.answer(part.task.term))
    rounders: list[Rounder] = [partial(to_figures, figures=figures) for figures in range(2, part.figures + 2)]
    rounders += [methodcaller("round", decimals) for decimals in (1, 2, 3)]
    found = np.zeros_like(part.wrong)
    with np.errstate(all="ignore"):
        near = part.wrong & (np.abs(part.numbers - key) < FURTHEST * np.abs(key)).all(axis=0)
        margin = 0.55 * last_place(part.numbers, part.figures)
        for rounder in rounders if near.any() else ():
            for what in ("read off", "coefficients", "quantities", "steps"):
                for choice in range(ROUTES_TRIED):
                    values = [_result(blueprint, fits, term, rounder, what, choice) for term in terms]
                    if part.task.kind == "interval":
                        values = [values[0] - values[1], values[0] + values[1]]
                    found |= (np.abs(part.numbers - values) <= margin).all(axis=0)
    return np.asarray(found & near)
