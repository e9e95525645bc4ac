"""The values that a student's own earlier answers lead to, route by route, as routes then disagree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.marking.reach import Reach
from grader.regression.quantity import Route, Term
from grader.regression.rounding import Range, hull
from grader.regression.route_map import Derivation
from grader.regression.samples import Mask

# For each student, one bit for each part that a value came from.
Sources = NDArray[np.int64]
# After a slip in a mean the routes branch at every step. Following them all would be slow, and would
# excuse almost any answer. This limits the values kept for a term, and the ways of combining them.
MOST_VALUES, MOST_COMBINED = 32, 200
# A carried range would excuse a guess if, as a share of its size, it is this much longer than an honest one.
VAGUE, VAGUE_TIMES_USUAL = 0.25, 5
# Where a guess is no danger, a range may be this long beside the right value.
LENIENT_LENGTH = 1.0


class Held(NamedTuple):
    """A value that each student may be holding. With no sources, it is the honest one or does not exist."""

    span: Range
    sources: Sources


@dataclass(frozen=True)
class Own:
    """One number from an earlier answer."""

    bit: int
    figures: int
    answered: Mask
    departs: Mask  # later bands do not allow for it
    span: Range  # what the student may have been holding
    typed: Range
    named: Mask  # the answer matches a known mistake
    rounded_mean: Mask  # it is right, but coarser than the sheet allows in working
    near_zero: Mask
    is_one: Mask
    impossible: Mask


class Carrying:
    """Follows the `students` who need it. With `one_route`, only the taught route to each term is taken.

    Routes that magnify the digits that a student may have held back are taken for the `lenient` alone.
    """

    def __init__(
        self,
        reach: Reach,
        own: Mapping[Term, Sequence[Own]],
        students: Mask,
        lenient: Mask,
        *,
        one_route: bool,
    ) -> None:
        self._reach, self._own, self._students, self._one_route = reach, own, students, one_route
        self._lenient = lenient
        self._nothing = np.zeros(len(students), dtype=np.int64)
        self._known: dict[Derivation, list[Held]] = {}

    def outcomes(self, derivations: Sequence[Derivation]) -> Iterator[tuple[list[Range], Sources]]:
        """Each way to hold these terms together in which some student's own answer plays a part."""
        for chosen in product(*(enumerate(self._alternatives(each), 1) for each in derivations)):
            if prod(rank for rank, _ in chosen) > MOST_COMBINED:
                continue
            held = [each for _, each in chosen]
            sources = reduce(np.bitwise_or, (each.sources for each in held), self._nothing)
            if sources.any():
                lengths = (each.span.high - each.span.low for each in held if each.span.low.ndim == 1)
                sources = sources * np.isfinite(sum(lengths))
                if sources.any():
                    yield [each.span for each in held], sources

    def _honest(self, term: Term) -> Range:
        return self._reach.held(self._reach.blueprint.routes.derivation(term))

    def _as_answered(self, term: Term) -> Held:
        """The student's latest answer for a term, or else its honest range."""
        span, sources = self._honest(term), self._nothing
        for own in self._own.get(term, ()):
            if own.answered.any():
                use = own.departs & own.answered & self._students
                span = Range(
                    *(np.where(use, mine, other) for mine, other in zip(own.span, span, strict=True))
                )
                sources = np.where(use, own.bit, sources)
        return Held(span, sources)

    def _departures(self, term: Term) -> list[Held]:
        owns = ((own, own.departs & self._students) for own in self._own.get(term, ()))
        return [Held(own.span.only(use), own.bit * use) for own, use in owns if use.any()]

    def _alternatives(self, derivation: Derivation) -> list[Held]:
        if derivation not in self._known:
            term = derivation.term
            # A value that was answered to fewer figures than this part needs has to be worked again.
            owns = self._own.get(term, ())
            answers = [own.answered for own in owns if own.figures >= self._reach.figures]
            unanswered = self._students & ~np.any(answers, axis=0)
            first, carried = self._as_answered(term), list[Held]()
            # A term can be asked twice, as the slope is in the equation, and either answer may be carried.
            for span, sources in self._departures(term):
                carried = _merged(
                    carried, Held(span, sources * ~(span.meets(first.span) & (first.sources != 0)))
                )
            # An answer that rounds into its band can still hide an earlier slip in its further digits.
            may_hide = self._students & ~unanswered & (first.sources == 0)
            unanswered &= self._lenient | ~self._is_settled(term)
            for route, spans, sources in self._ways(derivation) if (unanswered | may_hide).any() else ():
                if (use := (unanswered | may_hide) & (sources != 0)).any():
                    span = self._reach.through(route, term, spans.__getitem__)
                    is_whole = self._reach.fits.table[term.name].never_rounded
                    span = span if is_whole else self._reach.rounded(term, span)
                    use &= self._is_telling(term, span)
                    span = hull(span.only(unanswered), *(span.clipped(*own.span) for own in owns))
                    carried = _merged(carried, Held(span.only(use), sources * use))
            self._known[derivation] = [first, *carried]
        return self._known[derivation]

    def _is_settled(self, term: Term) -> Mask:
        name = self._reach.fits.table[term.name].settled_by
        owns = self._own.get(Term(name), ()) if name else ()
        return np.asarray(np.any([own.answered for own in owns], axis=0))

    def _is_telling(self, term: Term, span: Range) -> Mask:
        honest = self._honest(term)
        usual = (honest.high - honest.low) / honest.size
        longest = VAGUE * span.size + VAGUE_TIMES_USUAL * usual * np.fmax(span.size, honest.size)
        longest = np.fmax(longest, LENIENT_LENGTH * honest.size * self._lenient)
        is_short = span.high - span.low <= longest
        return np.isfinite(span.size) & (is_short | (self._reach.fits.table[term.name].kind == "probability"))

    def _ways(self, derivation: Derivation) -> Iterator[tuple[Route, dict[Term, Range], Sources]]:
        table, term = self._reach.fits.table, derivation.term
        for route, inputs in derivation.steps[:1] if self._one_route else derivation.steps:
            for spans, sources in self.outcomes(inputs):
                yield route, {each.term: span for each, span in zip(inputs, spans, strict=True)}, sources
        # A slip in a value that was not asked shows in the first answer that used it.
        for route in map(Route, () if self._one_route else table[term.name].implied):
            answer, *others = table.inputs_of(route.formula, term)
            for span, sources in self._departures(answer):
                yield route, {answer: span} | {other: self._honest(other) for other in others}, sources


def _merged(known: list[Held], new: Held) -> list[Held]:
    """Adds a value. Routes that agree share an entry, or the entries would multiply at every step."""
    left = (new.sources != 0) & ~np.isnan(new.span.low)
    merged = []
    for old in known:
        is_empty = old.sources == 0
        if (joins := left & (is_empty | old.span.meets(new.span))).any():
            old = Held(
                hull(old.span, new.span.only(joins)), np.where(joins & is_empty, new.sources, old.sources)
            )
            left = left & ~joins
        merged.append(old)
    return (
        [*merged, Held(new.span.only(left), new.sources * left)]
        if left.any() and len(merged) < MOST_VALUES
        else merged
    )
