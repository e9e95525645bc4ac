"""Recomputes an answer from the student's own earlier answers, so that one slip costs one part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from grader.exercise.blueprint import Blueprint, Task
from grader.marking.bands import Bands, answered_before, facet_values, facets
from grader.marking.carrying import Carrying, Own, Sources
from grader.marking.reach import Reach
from grader.regression.formula import Exact, parse
from grader.regression.quantity import Term, Weight
from grader.regression.rounding import Range, hull, kept, last_place
from grader.regression.samples import Array, Mask

# A value below this share of the right one may be a stand-in for zero.
NEAR_ZERO = 0.1
# Guesses and ordinary slips seldom miss by more than this share of the key.
FAR_OUT = 0.5

Earlier = dict[Term, list[Own]]


@dataclass(frozen=True)
class Answers:
    """What a batch of students gave for one part."""

    task: Task
    figures: int
    numbers: Array  # a row for each number in the answer, or the chosen option's index; NaN for none
    digits: Array  # the significant figures typed, in the same shape; 0 for a bound
    wrong: Mask
    named: Mask  # it matches a known mistake


class Outcome(NamedTuple):
    """The parts that an answer follows from, and those that could not be followed."""

    followed: Sources
    trivial: Sources
    impossible: Sources


def marking_order(blueprint: Blueprint) -> list[int]:
    """Sheet order, except that a part comes after those that it needs: the slope before the intercept."""
    routes, tasks = blueprint.written_routes, blueprint.tasks
    asked_alone = {task.term for task in tasks}

    def feeds(source: Task, target: Task) -> bool:
        if source.kind in ("choice", "interval"):
            return False
        terms = set(blueprint.needed_by(source)) - (asked_alone - {source.term})
        # A part that can be worked back from the target stays behind it.
        return any(
            not any(target.term in routes.inputs(route, term) for route in routes.backward[term])
            for term in terms & routes.upstream(blueprint.needed_by(target)) - {target.term}
        )

    order: list[int] = []

    def place(index: int, waiting: set[int]) -> None:
        if index not in order and index not in waiting:
            for other, task in enumerate(tasks):
                if other not in order and feeds(task, tasks[index]):
                    place(other, waiting | {index})
            order.append(index)

    for index in range(len(tasks)):
        place(index, set())
    return order


@np.errstate(all="ignore")
def follow_through(bands: Bands, answers: Sequence[Answers], order: Sequence[int]) -> list[Outcome]:
    """For each part, which wrong answers follow from earlier ones."""
    blueprint = bands.blueprint
    earlier: Earlier = {}
    outcomes = {}
    last_wrong = max(place for place, index in enumerate(order) if answers[index].wrong.any() or not place)
    for place, index in enumerate(order):
        part = answers[index]
        reach = bands.reach(part.figures or blueprint.exercise.figures)
        # Giving the same wrong answer to the same question again is not working.
        repeats = {1 << other for other, each in enumerate(answers) if each.task.term == part.task.term}
        usable = {term: [own for own in owns if own.bit not in repeats] for term, owns in earlier.items()}
        outcomes[index] = _judge(reach, {term: owns for term, owns in usable.items() if owns}, part)
        if part.task.term and place < last_wrong:
            for term, span, value in zip(
                blueprint.needed_by(part.task), *_components(reach, part), strict=True
            ):
                earlier.setdefault(term, []).append(_own(reach, term, part, span, value, 1 << index))
    return [outcomes[index] for index in range(len(answers))]


def _components(reach: Reach, part: Answers) -> tuple[list[Range], Sequence[Array]]:
    """What a student may have been holding when they wrote each number, and the number itself."""
    assert part.task.term
    values: Sequence[Array] = list(part.numbers)
    if reach.fits.table[part.task.term.name].never_rounded:
        return list(map(Range.point, values)), values
    # They may have worked with more digits than they wrote down, or with fewer.
    margins = 0.55 * last_place(part.numbers, 1) * 10.0 ** (1 - np.fmax(part.digits, part.figures))
    if part.task.kind == "interval":
        values, margins = facet_values("interval", values)[2:], np.tile(margins.mean(axis=0), (2, 1))
    points = list(map(Range.point, values))
    return [
        hull(point.widened(margin), kept(point, part.figures))
        for point, margin in zip(points, margins, strict=True)
    ], values


def _own(reach: Reach, term: Term, part: Answers, span: Range, value: Array, bit: int) -> Own:
    quantity, exact = reach.fits.table[term.name], reach.fits.value(term)
    answered = ~np.isnan(value)
    honest = reach.held(reach.blueprint.routes.derivation(term))
    departs = answered & ~honest.widened(1e-9 * honest.size).holds(value)
    if part.task.kind == "interval":
        # The ends show the centre and half-width only roughly, so a right one says nothing new.
        departs = part.wrong & ~honest.widened((span.high - span.low) / 4).holds(value)
        answered = np.zeros_like(answered)
    elif len(part.numbers) == 1:
        departs |= part.wrong
    rounded_mean = departs & ~part.wrong & bool(quantity.rounding_limit)
    departs &= ~rounded_mean
    impossible = departs & ~Range(*map(np.array, quantity.domain)).holds(value)
    # A known mistake took real work, however small its result.
    near_zero = departs & ~impossible & ~part.named & (np.abs(value) < NEAR_ZERO * np.abs(exact))
    near_zero &= not quantity.may_be_zero
    is_one = departs & (np.abs(value) == 1)
    held, typed = (each.only(~impossible) for each in (span, Range.point(value)))
    return Own(
        bit,
        part.figures,
        answered,
        departs,
        held,
        typed,
        part.named,
        rounded_mean,
        near_zero,
        is_one,
        impossible,
    )


def _judge(reach: Reach, earlier: Earlier, part: Answers) -> Outcome:
    nothing = np.zeros(len(part.wrong), dtype=np.int64)
    if not part.wrong.any():
        return Outcome(nothing, nothing, nothing)

    def parts_where(condition: Callable[[Own], Mask], terms: set[Term] | None = None) -> Sources:
        owns = (own for term, owns in earlier.items() if terms is None or term in terms for own in owns)
        return reduce(np.bitwise_or, (own.bit * condition(own) for own in owns), nothing) * part.wrong

    slipped = parts_where(lambda own: own.departs) != 0
    has_rounded = parts_where(lambda own: own.rounded_mean) != 0
    if not (slipped | has_rounded).any():
        return Outcome(nothing, nothing, nothing)
    # A known mistake can fall in a carried range by chance, unless it was made earlier and is being carried.
    is_classic = _is_classic_mistake(reach, part)
    by_chance = is_classic & (parts_where(lambda own: own.named) == 0)
    # Some routes magnify a slip enormously, which makes it the likeliest cause of an answer that is far out.
    followed = _matches(reach, earlier, part, slipped & ~by_chance, lenient=_is_far_out(reach, part))
    # Without the digits that a student may have held back, the ranges are too short to excuse much.
    followed |= _matches(reach, _holding(lambda own: own.typed, earlier), part, slipped & (followed == 0))
    if (students := has_rounded & (followed == 0) & ~is_classic).any():
        # Routes magnify a rounded mean so differently that, taken together, they would excuse real mistakes.
        reused = {term: list(map(_with_mean_reused, owns)) for term, owns in earlier.items()}
        followed |= _matches(reach, reused, part, students, one_route=True)
    needed = reach.blueprint.written_routes.upstream(reach.blueprint.needed_by(part.task))
    # The work is trivial if 1 gives 1, or if it needs a small value for which a zero would do as well.
    trivial = parts_where(lambda own: own.is_one) & followed * (np.abs(part.numbers) == 1).all(axis=0)
    near_zero = parts_where(lambda own: own.near_zero) * (followed != 0)
    if near_zero.any():
        with_zero, without = (
            _matches(reach, _holding(partial(_near_zero_as, value), earlier), part, near_zero != 0) != 0
            for value in (0.0, np.nan)
        )
        trivial |= near_zero * (with_zero & ~without)
    trivial *= bool(part.task.term)
    return Outcome(np.where(trivial, 0, followed), trivial, parts_where(lambda own: own.impossible, needed))


def _is_classic_mistake(reach: Reach, part: Answers) -> Mask:
    """Whether an answer is, to its last digit, what a classic mistake makes of the right values."""
    matches = np.zeros_like(part.wrong)
    for term, mistake in reach.blueprint.mistakes_of(part.task):
        if mistake.weight is Weight.CLASSIC:
            written = _components(reach, part)[0][reach.blueprint.needed_by(part.task).index(term)]
            matches |= written.holds(reach.fits.evaluate(mistake.formula, term))
    return matches


def _is_far_out(reach: Reach, part: Answers) -> Mask:
    """Whether an answer is far from the key, and is no known mistake."""
    if not part.task.term:
        return part.wrong
    key = np.array(reach.fits.answer(part.task.term))
    return ~part.named & (np.abs(part.numbers - key) > FAR_OUT * np.abs(key)).any(axis=0)


def _holding(span_of: Callable[[Own], Range], earlier: Earlier) -> Earlier:
    return {term: [replace(own, span=span_of(own)) for own in owns] for term, owns in earlier.items()}


def _with_mean_reused(own: Own) -> Own:
    span = hull(own.typed.only(own.rounded_mean), own.span.only(~own.rounded_mean))
    return replace(own, span=span, departs=own.departs | own.rounded_mean)


def _near_zero_as(value: float, own: Own) -> Range:
    return Range(*(np.where(own.near_zero, value, end) for end in own.span))


def _matches(
    reach: Reach,
    earlier: Earlier,
    part: Answers,
    students: Mask,
    *,
    lenient: Mask | None = None,
    one_route: bool = False,
) -> Sources:
    """For each of these students whose answer follows from earlier ones, those parts.

    All of them are followed leniently, unless `lenient` says which.
    """
    blueprint, task = reach.blueprint, part.task
    lenient = students if lenient is None else lenient
    terms, answered = blueprint.needed_by(task), answered_before(blueprint, task)
    # A conclusion has few options, so several routes would excuse any of them.
    carrying = Carrying(reach, earlier, students, lenient, one_route=one_route or not task.term)
    agrees = _number_agrees if task.term else _choice_agrees
    followed = np.zeros(len(students), dtype=np.int64)
    if not students.any():
        return followed
    for spans, sources in carrying.outcomes(
        [blueprint.written_routes.derivation(term, answered) for term in terms]
    ):
        followed = np.where((followed == 0) & agrees(reach, part, terms, spans), sources, followed)
    return followed


def _number_agrees(reach: Reach, part: Answers, terms: list[Term], spans: list[Range]) -> Mask:
    middles = [(span.low + span.high) / 2 for span in spans]
    band = facets(part.task, spans, middles, part.figures, reach.fits.table[terms[0].name].never_rounded)
    typed = facet_values(part.task.kind, list(part.numbers))
    agrees, tolerance = np.ones_like(part.wrong), part.task.part.tolerance
    for ends, value in zip(band, typed, strict=True):
        margin = (tolerance.absolute or 0) + (tolerance.relative or 0) * ends.size if tolerance else 0.0
        agrees &= ends.widened(margin + 1e-12 * ends.size).holds(value)
    return np.where(part.digits[0] == 0, band[0].low < typed[0], agrees)


def _choice_agrees(reach: Reach, part: Answers, terms: list[Term], spans: list[Range]) -> Mask:
    middles = {term: (span.low + span.high) / 2 for term, span in zip(terms, spans, strict=True)}
    agrees = np.zeros_like(part.wrong)
    for index, option in enumerate(part.task.part.options):
        if isinstance(option.right, str):
            holds = parse(option.right).evaluate(
                Exact(reach.fits.samples), lambda name: middles[reach.blueprint.term(part.task, name)]
            )
            agrees |= (part.numbers[0] == index) & (holds > 0)
    return agrees
