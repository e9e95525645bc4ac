"""Exact values of any quantity, for many data sets at once."""

from collections.abc import Iterable, Mapping

import numpy as np

from grader.regression.formula import Exact, Formula
from grader.regression.quantity import Lookup, Table, Term
from grader.regression.samples import Array, Samples


class Fits:
    """Computes each term once, on demand. `drawn` holds the settings' values under their labels,
    and `known` any quantities that need not be computed."""

    def __init__(
        self,
        table: Table,
        samples: Samples,
        drawn: Mapping[str, Array] | None = None,
        known: Mapping[str, Array] | None = None,
    ) -> None:
        self.table = table
        self.samples = samples
        self.drawn = dict(drawn or {})
        self._values = {Term(name): value for name, value in (known or {}).items()}

    def __getitem__(self, name: str) -> Array:
        return self.value(Term(name))

    def value(self, term: Term) -> Array:
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def lookup(self, owner: Term) -> Lookup:
        return lambda name: self.value(self.table.term(name, owner.settings))

    def evaluate(self, formula: Formula, owner: Term) -> Array:
        return formula.evaluate(Exact(self.samples), self.lookup(owner))

    def rows(self, names: Iterable[str]) -> list[dict[str, float]]:
        """These quantities as plain numbers, for each data set."""
        columns = {name: self[name].tolist() for name in names}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def answer(self, term: Term) -> list[Array]:
        """What a student is asked to give: a number, an interval's two ends, or intercept and slope."""
        values = [self.value(component) for component in self.table.components_of(term)]
        if self.table[term.name].kind == "interval":
            centre, half_width = values
            return [centre - half_width, centre + half_width]
        return values

    def _compute(self, term: Term) -> Array:
        quantity = self.table[term.name]
        if quantity.is_setting:
            if term.settings:
                return self.drawn[term.settings[0][1]]
            return np.full_like(self.samples.n, np.nan if quantity.default is None else quantity.default)
        if quantity.definition:
            return np.clip(self.evaluate(quantity.definition, term), *quantity.domain)
        assert quantity.measure
        with np.errstate(all="ignore"):
            return quantity.measure(self.samples, self.lookup(term))
