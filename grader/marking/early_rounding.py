"""Recognises answers that are right but for rounding too soon.

Only particular habits are tried. A wide band would tell plainly wrong answers that they were nearly right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.exercise.blueprint import Blueprint, Task
from grader.regression.fits import Fits
from grader.regression.formula import SUMS, Exact, parse
from grader.regression.quantity import Term
from grader.regression.rounding import TIE, last_place
from grader.regression.samples import Array, Mask

# Each term is reached by its first route, its second or its third.
ROUTES_TRIED = 3
# Beyond this share of the right answer, agreement with a habit is more likely chance.
FURTHEST = 0.3
DECIMALS = (1, 2, 3)
# What is rounded: the coefficients as read off a screen, or as worked out; every quantity; every step.
READ_OFF, COEFFICIENTS, QUANTITIES, STEPS = range(4)


@dataclass(frozen=True)
class _Habits(Exact):
    """Arithmetic on arrays with an axis for what is rounded, one for how far, and one for the data set."""

    figures: int

    @cached_property
    def _scales(self) -> Array:
        return np.array([[10.0**-extra] for extra in range(1, self.figures + 1)])

    def rounded(self, value: Array, first: int) -> Array:
        """`value` as it is kept by each habit from the `first` on."""
        result = np.empty((STEPS + 1, self.figures + len(DECIMALS), value.shape[-1]))
        result[:] = value
        changed = result[first:]
        unit = np.empty_like(changed)
        unit[:, : self.figures] = last_place(changed[:, : self.figures], 1) * self._scales
        unit[:, self.figures :] = 10.0 ** -np.array(DECIMALS)[:, None]
        changed[:] = np.rint(changed / unit * (1 + TIE**2)) * unit
        return result

    def apply(self, operation: str, operands: Sequence[Array]) -> Array:
        return self.rounded(super().apply(operation, operands), STEPS)


class EarlyRounding:
    """What each habit makes of any term, for a batch of data sets."""

    def __init__(self, blueprint: Blueprint, fits: Fits, figures: int) -> None:
        self._blueprint, self._fits = blueprint, fits
        self._habits = _Habits(fits.samples, figures)
        self._found: dict[tuple[Term, int], Array] = {}

    @np.errstate(all="ignore")
    def explains(self, task: Task, numbers: Array) -> Mask:
        """`numbers` has a row for each number in the answer."""
        margins = 0.55 * last_place(numbers, self._habits.figures)
        explained = np.zeros(numbers.shape[1], dtype=bool)
        for choice in range(ROUTES_TRIED):
            terms = self._blueprint.needed_by(task)
            values = [self._find(term, choice) for term in terms]
            if task.kind == "interval":
                # The half-width may have been worked in full, and put round a rounded centre.
                centre, *halves = np.broadcast_arrays(*values, self._fits.value(terms[1]))
                values = [centre - np.stack(halves), centre + np.stack(halves)]
            misses = [
                np.abs(value - typed) / margin
                for value, typed, margin in zip(values, numbers, margins, strict=True)
            ]
            explained |= (
                (np.max(np.broadcast_arrays(*misses), axis=0) <= 1).reshape(-1, len(explained)).any(axis=0)
            )
        return explained

    def _is_coefficient(self, term: Term) -> bool:
        return term.name in self._fits.table["equation"].components

    def _find(self, term: Term, choice: int) -> Array:
        if (term, choice) not in self._found:
            self._found[term, choice] = self._work(term, choice)
        return self._found[term, choice]

    def _work(self, term: Term, choice: int) -> Array:
        fits, routes = self._fits, self._blueprint.written_routes.forward[term]
        if not routes:
            return fits.value(term)
        route = routes[choice % len(routes)]
        formula = parse(route.closed_form or route.text)
        if not formula.operations.isdisjoint(SUMS):
            return fits.value(term)

        def held(name: str) -> Array:
            source = fits.table.term(name.removeprefix("true_"), term.settings)
            if name != source.name or fits.table[name].never_rounded:
                return fits.value(source)
            return self._habits.rounded(
                self._find(source, choice), READ_OFF if self._is_coefficient(source) else QUANTITIES
            )

        if route.closed_form:
            return formula.evaluate(Exact(fits.samples), held)
        value = formula.evaluate(self._habits, held)
        if self._is_coefficient(term):
            value[READ_OFF] = fits.value(term)
        return value
