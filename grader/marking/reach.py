"""Every value that a student who obeys the rule on the sheet can hold for a quantity."""

from collections.abc import Callable, Mapping

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.regression.fits import Fits
from grader.regression.formula import SUMS, parse
from grader.regression.quantity import Route, Term, Working
from grader.regression.r_printout import ANOVA_SHOWS, SUMMARY_SHOWS, anova_digits, summary_digits
from grader.regression.rounding import Range, Rounded, hull, kept
from grader.regression.route_map import Derivation

Holder = Callable[[Term], Range]


def printed_ranges(blueprint: Blueprint, fits: Fits) -> dict[str, Range]:
    """What R prints for each quantity, on the sheet or on the student's own screen."""
    readers = [summary_digits] * blueprint.shows("r-output", "file") + [anova_digits] * blueprint.shows(
        "anova"
    )
    if not readers:
        return {}
    digits: dict[str, list[list[float]]] = {name: [] for name in blueprint.given.printed}
    for values in fits.rows(SUMMARY_SHOWS | ANOVA_SHOWS):
        cells = [read(values) for read in readers]
        for name, found in digits.items():
            # R can print a small sum of squares as 0, and nobody works from that.
            shown = [number for table in cells for number in table.get(name, ()) if number] or [np.nan]
            found.append([min(shown), max(shown)])
    return {name: Range(*np.array(found).T) for name, found in digits.items()}


class Reach:
    """Answers have at least `figures` significant figures, and working keeps one more."""

    def __init__(self, blueprint: Blueprint, fits: Fits, figures: int, printed: Mapping[str, Range]) -> None:
        self.blueprint, self.fits, self.figures = blueprint, fits, figures
        # A student who is asked for extra digits has to get more from software than it prints by default.
        default_digits = figures <= blueprint.exercise.figures
        on_sheet = blueprint.output_cells - blueprint.hidden
        self._printed = {name: span for name, span in printed.items() if default_digits or name in on_sheet}
        self._found: dict[Derivation, Range] = {}
        self._held: dict[tuple[Derivation, bool], Range] = {}

    def found(self, derivation: Derivation) -> Range:
        """A term as it comes out of any open route, before it is rounded."""
        if derivation not in self._found:
            term = derivation.term
            spans = [Range.point(self.fits.value(term))]
            if self.blueprint.routes.is_printed(term) and term.name in self._printed:
                spans.append(self._printed[term.name])
            for route, sources in derivation.steps:
                if not route.unrounded:
                    held = {source.term: self.held(source, reused=not route.afresh) for source in sources}
                    spans.append(self.through(route, term, held.__getitem__))
            self._found[derivation] = hull(*spans)
        return self._found[derivation]

    def held(self, derivation: Derivation, *, reused: bool = True) -> Range:
        """A term as it may go into later working."""
        if (derivation, reused) not in self._held:
            self._held[derivation, reused] = self._hold(derivation, reused)
        return self._held[derivation, reused]

    def _hold(self, derivation: Derivation, reused: bool) -> Range:
        term = derivation.term
        quantity, exact = self.fits.table[term.name], self.fits.value(term)
        if quantity.never_rounded and not (term.name == "at" and self.blueprint.x.logged):
            return Range.point(exact)
        span = self.rounded(term, self.found(derivation), reused=reused)
        if quantity.rounding_limit:
            limit = self.fits.evaluate(parse(quantity.rounding_limit), term)
            return span.clipped(exact - limit, exact + limit)
        return span

    def rounded(self, term: Term, span: Range, *, reused: bool = True) -> Range:
        """A result as it may be kept for later working, or reused from the answer form."""
        span = kept(span.clipped(*self.fits.table[term.name].domain), self.figures + 1)
        return kept(span, self.figures) if reused and term in self.blueprint.reported else span

    def through(self, route: Route, term: Term, holder: Holder) -> Range:
        """What one route makes of the inputs that `holder` supplies."""
        fits = self.fits
        sums_columns = not route.formula.operations.isdisjoint(SUMS)

        def lookup(name: str) -> Range:
            source = fits.table.term(name, term.settings)
            span = holder(source)
            if not (fits.table[name].rounding_limit and (sums_columns or route.unrounded)):
                return span
            # The sheet makes the means exact or says not to round them; only a wrong one is carried.
            exact = fits.value(source)
            return Range(*(np.where(span.holds(exact), exact, end) for end in span))

        if route.bound:
            with np.errstate(all="ignore"):
                return route.bound(Working(fits.samples, fits.lookup(term), lookup, self.figures + 1))
        arithmetic = Rounded(fits.samples, None if route.unrounded else self.figures + 1)
        if not route.twice:
            return route.formula.evaluate(arithmetic, lookup)
        # A range used twice would count as two values, so each of its ends is taken in turn.
        inputs = {name: lookup(name) for name in route.formula.inputs}
        ends = [inputs | {route.twice: Range.point(end)} for end in inputs[route.twice]]
        span = hull(*(route.formula.evaluate(arithmetic, each.__getitem__) for each in ends))
        # Values between the ends may round less luckily.
        return span.widened(10.0**-self.figures * span.size)
