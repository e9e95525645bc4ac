"""Recomputes an answer from the student's own earlier answers, so that one slip costs one part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.exercise.blueprint import Blueprint, Task
from grader.marking.bands import Bands, facet_values, facets
from grader.marking.reach import Reach
from grader.regression.formula import Exact, parse
from grader.regression.quantity import Route, Term
from grader.regression.rounding import Range, kept, last_place
from grader.regression.samples import Array, Mask, all_finite

# A value below this share of the right one may be a stand-in for zero.
NEAR_ZERO = 0.1

# For each student, one bit for each part that a value came from.
Sources = NDArray[np.int64]


@dataclass(frozen=True)
class Answers:
    """What a batch of students gave for one part."""

    task: Task
    figures: int
    numbers: Array  # a row for each number in the answer, or the chosen option's index; NaN for none
    digits: Array  # the significant figures typed, in the same shape
    wrong: Mask


class Outcome(NamedTuple):
    """The parts that an answer follows from, and those that could not be followed."""

    followed: Sources
    trivial: Sources
    impossible: Sources


class _Held(NamedTuple):
    span: Range
    sources: Sources


@dataclass(frozen=True)
class _Given:
    """One number from an earlier answer."""

    bit: int
    answered: Mask
    departs: Mask  # later bands do not allow for it
    span: Range
    near_zero: Mask
    impossible: Mask


def _marking_order(blueprint: Blueprint) -> list[int]:
    """Sheet order, except that a part comes after those that it needs: the slope before the intercept."""
    routes, tasks = blueprint.written_routes, blueprint.tasks

    def feeds(source: Task, target: Task) -> bool:
        if source is target or source.kind not in ("number", "probability") or source.term == target.term:
            return False
        assert source.term
        worked_back = [
            each for route in routes.backward[source.term] for each in routes.inputs(route, source.term)
        ]
        return source.term in routes.upstream(blueprint.needed_by(target)) and target.term not in worked_back

    order: list[int] = []

    def place(index: int) -> None:
        if index not in order:
            for other in range(index + 1, len(tasks)):
                if feeds(tasks[other], tasks[index]):
                    place(other)
            order.append(index)

    for index in range(len(tasks)):
        place(index)
    return order


@np.errstate(all="ignore")
def follow_through(bands: Bands, answers: Sequence[Answers]) -> list[Outcome]:
    """For each part, which wrong answers follow from earlier ones."""
    blueprint = bands.blueprint
    given: dict[Term, list[_Given]] = {}
    outcomes = {}
    for index in _marking_order(blueprint):
        part = answers[index]
        outcomes[index] = _judge(bands.reach(part.figures or blueprint.exercise.figures), given, part)
        if part.task.kind in ("number", "probability", "equation"):
            for row, term in enumerate(blueprint.needed_by(part.task)):
                given.setdefault(term, []).append(
                    _given(bands.reach(part.figures), term, part, row, 1 << index)
                )
    return [outcomes[index] for index in range(len(answers))]


def _given(reach: Reach, term: Term, part: Answers, row: int, bit: int) -> _Given:
    quantity, value, exact = reach.fits.table[term.name], part.numbers[row], reach.fits.value(term)
    answered = ~np.isnan(value)
    span = Range.point(value)
    if not quantity.never_rounded:
        # The student may have worked with more digits than they wrote down, or with fewer.
        unit = last_place(value, 1) * 10.0 ** (1 - np.fmax(part.digits[row], part.figures))
        span = kept(span.widened(unit / 2), part.figures)
    honest = reach.held(term)
    alone_wrong = part.wrong & (len(part.numbers) == 1)
    departs = answered & (alone_wrong | ~honest.widened(1e-9 * honest.size).holds(value))
    impossible = answered & ~Range(*map(np.array, quantity.domain)).holds(value)
    near_zero = departs & (np.abs(value) < NEAR_ZERO * np.abs(exact)) & (not quantity.may_be_zero)
    return _Given(bit, answered, departs, span.only(~impossible), near_zero & ~impossible, impossible)


def _judge(reach: Reach, given: dict[Term, list[_Given]], part: Answers) -> Outcome:
    blueprint = reach.blueprint
    nothing = np.zeros(len(part.wrong), dtype=np.int64)
    needed = blueprint.needed_by(part.task)
    back = [
        each
        for term in needed
        for route in blueprint.written_routes.backward[term]
        for each in blueprint.written_routes.inputs(route, term)
    ]
    usable = [
        each for term in blueprint.written_routes.upstream([*needed, *back]) for each in given.get(term, ())
    ]

    def parts_where(condition: Callable[[_Given], Mask]) -> Sources:
        return reduce(np.bitwise_or, (each.bit * (condition(each) & part.wrong) for each in usable), nothing)

    if not parts_where(lambda each: each.departs).any():
        return Outcome(nothing, nothing, nothing)
    followed = _Carrying(reach, given, part).matches()
    near_zero = parts_where(lambda each: each.near_zero)
    trivial = nothing
    if part.task.term and near_zero.any():
        zeroed = {term: [_zeroed(each) for each in values] for term, values in given.items()}
        trivial = near_zero & _Carrying(reach, zeroed, part).matches()
    return Outcome(np.where(trivial, 0, followed), trivial, parts_where(lambda each: each.impossible))


def _zeroed(given: _Given) -> _Given:
    return replace(given, span=Range(*(np.where(given.near_zero, 0.0, end) for end in given.span)))


class _Carrying:
    """The values that a student's own answers lead to, route by route, as routes then disagree."""

    def __init__(self, reach: Reach, given: dict[Term, list[_Given]], part: Answers) -> None:
        self._reach, self._given, self._part = reach, given, part
        self._routes = reach.blueprint.written_routes
        self._nothing = np.zeros(len(part.wrong), dtype=np.int64)
        self._known: dict[Term, list[_Held]] = {}

    def matches(self) -> Sources:
        """For each wrong answer that follows from earlier ones, those parts."""
        task = self._part.task
        terms = self._reach.blueprint.needed_by(task)
        followed = self._nothing
        alternatives = [self._alternatives(term, working_back=True) for term in terms]
        for held in product(*alternatives):
            sources = reduce(np.bitwise_or, (each.sources for each in held), self._nothing)
            if sources.any():
                spans = [each.span for each in held]
                agrees = self._number_agrees(terms, spans) if task.term else self._choice_agrees(terms, spans)
                followed = np.where((followed == 0) & agrees, sources, followed)
        return followed

    def _number_agrees(self, terms: list[Term], spans: list[Range]) -> Mask:
        part, table = self._part, self._reach.fits.table
        middles = [(span.low + span.high) / 2 for span in spans]
        band = facets(part.task, spans, middles, part.figures, table[terms[0].name].never_rounded)
        typed = facet_values(part.task.kind, list(part.numbers))
        agrees = all_finite(spans)
        tolerance = part.task.part.tolerance
        for ends, value in zip(band, typed, strict=True):
            margin = (tolerance.absolute or 0) + (tolerance.relative or 0) * ends.size if tolerance else 0.0
            agrees &= ends.widened(margin + 1e-12 * ends.size).holds(value)
        return agrees

    def _choice_agrees(self, terms: list[Term], spans: list[Range]) -> Mask:
        reach, task = self._reach, self._part.task
        middles = {term: (span.low + span.high) / 2 for term, span in zip(terms, spans, strict=True)}
        agrees = np.zeros_like(self._part.wrong)
        for index, option in enumerate(task.part.options):
            if isinstance(option.right, str):
                holds = parse(option.right).evaluate(
                    Exact(reach.fits.samples), lambda name: middles[reach.blueprint.term(task, name)]
                )
                agrees |= (self._part.numbers[0] == index) & (holds > 0)
        return agrees & all_finite(list(middles.values()))

    def _alternatives(self, term: Term, working_back: bool = False) -> list[_Held]:
        if term in self._known and not working_back:
            return self._known[term]
        honest, given = self._reach.held(term), self._given.get(term, [])
        found = [self._own(each, honest) for each in given] or [_Held(honest, self._nothing)]
        unanswered = ~np.any([each.answered for each in given], axis=0) & self._part.wrong
        routes = self._routes.forward[term]
        if not self._part.task.term:
            # A conclusion has few options, so several routes would excuse any of them.
            routes = routes[:1]
        elif working_back:
            routes = [*routes, *self._routes.backward[term]]
        first = found[0]
        for route in routes if unanswered.any() else ():
            for held in self._through(route, term):
                if (use := unanswered & (held.sources != 0)).any():
                    span = Range(
                        *(np.where(use, new, old) for new, old in zip(held.span, first.span, strict=True))
                    )
                    found.append(_Held(span, np.where(use, held.sources, first.sources)))
        if not working_back:
            self._known[term] = found
        return found

    def _own(self, given: _Given, honest: Range) -> _Held:
        use = given.departs & self._part.wrong
        span = Range(*(np.where(use, own, right) for own, right in zip(given.span, honest, strict=True)))
        return _Held(span, given.bit * use)

    def _through(self, route: Route, term: Term) -> list[_Held]:
        inputs = self._routes.inputs(route, term)
        results = []
        for held in product(*map(self._alternatives, inputs)):
            sources = reduce(np.bitwise_or, (each.sources for each in held), self._nothing)
            if sources.any():
                spans = {source: each.span for source, each in zip(inputs, held, strict=True)}
                span = self._reach.through(route, term, spans.__getitem__)
                exact = self._reach.fits.table[term.name].never_rounded
                results.append(_Held(span if exact else self._reach.rounded(term, span), sources))
        return results
