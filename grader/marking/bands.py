"""The band of each part, and where each known mistake lands beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial, reduce
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.schema import Part
from grader.exercise.variant import Ends, Question
from grader.marking.leeway import LenientReach, grown
from grader.marking.reach import Holder, Reach, printed_ranges
from grader.regression.fits import Fits
from grader.regression.formula import parse
from grader.regression.quantity import Mistake, Term
from grader.regression.rounding import Range, Rounded, hull, kept, last_place
from grader.regression.samples import Array, Mask, all_finite

# A band also allows this many worst-case roundings, for steps grouped otherwise than in our routes.
SPARE_ROUNDINGS = 2
# A band that reaches further than this share of its key can pass a small slip.
NOTICEABLE_WIDTH = 0.02

Facets = list[Range]
Value = TypeVar("Value", float, Array)


def facet_values(kind: str, numbers: Sequence[Value]) -> Sequence[Value]:
    """The numbers that a band judges. An interval is also judged by its centre and half-width."""
    if kind != "interval":
        return numbers
    lower, upper = numbers
    return (lower, upper, (lower + upper) / 2, (upper - lower) / 2)


def within(values: Sequence[float], band: Sequence[Ends | None]) -> bool:
    # A plain loop: this runs for every answer and every known mistake, and all() takes twice as long.
    for place, ends in enumerate(band):  # noqa: SIM110
        if ends and not ends[0] <= values[place] <= ends[1]:
            return False
    return True


def accepted(part: Part, question: Question) -> tuple[Ends, ...]:
    """The band that counts: the instructor's tolerance, in exact decimals, or else the derived one."""
    if not part.tolerance:
        return question.band

    def around(key: Decimal) -> Ends:
        assert part.tolerance
        absolute, relative = (
            Decimal(repr(size or 0)) for size in (part.tolerance.absolute, part.tolerance.relative)
        )
        margin = absolute + relative * abs(key)
        return float(key - margin), float(key + margin)

    return tuple(around(Decimal(repr(key))) for key in question.key)


def relative_width(band: Facets, key: Sequence[Array]) -> Array:
    """Half of a band's length as a share of its middle. Of an interval, the half-width is what counts."""
    with np.errstate(all="ignore"):
        shares = [(high - low) / np.abs(high + low) for low, high in (band[3:] or band)]
    # A true zero has no size to compare with.
    return np.asarray(np.where(np.all(key, axis=0), np.nan_to_num(np.max(shares, axis=0)), 0.0))


def answered_before(blueprint: Blueprint, task: Task) -> int:
    """How many values the sheet asks for ahead of this part."""
    earlier = blueprint.tasks[: blueprint.tasks.index(task)]
    return sum(len(blueprint.needed_by(each)) for each in earlier if each.term)


def _with_spare(span: Range, exact: Array, figures: int) -> Range:
    return span.widened(SPARE_ROUNDINGS * 0.5 * 10.0**-figures * np.abs(exact))


def as_reported(span: Range, exact: Array, figures: int) -> Range:
    """A result as it may be written down. Nothing closer than a correct rounding is refused."""
    half_unit = np.where(exact == 0, 0.0, last_place(exact, figures) / 2)
    written = kept(kept(_with_spare(span, exact, figures), figures + 1), figures)
    return hull(written, Range.point(exact).widened(half_unit)).only(~np.isnan(span.low))


def facets(
    task: Task, spans: Sequence[Range], exact: Sequence[Array], figures: int, whole: bool = False
) -> Facets:
    """The band for answers whose components come out in `spans`."""
    if whole:
        return list(spans)
    if task.kind != "interval":
        return [as_reported(span, value, figures) for span, value in zip(spans, exact, strict=True)]
    # An interval can be given as centre ± half-width, each rounded as an answer.
    centre, half = (as_reported(span, value, figures) for span, value in zip(spans, exact, strict=True))
    ends = _ends(centre, half)
    # Each end moves by up to half a unit when rounded, and a little more when rounded twice.
    drift = 0.55 * (last_place(ends[0].size, figures) + last_place(ends[1].size, figures)) / 2
    return [
        *(kept(kept(end, figures + 1), figures) for end in ends),
        centre.widened(drift),
        half.widened(drift),
    ]


def _ends(centre: Range, half: Range) -> tuple[Range, Range]:
    return (
        Range(centre.low - half.high, centre.high - half.low),
        Range(centre.low + half.low, centre.high + half.high),
    )


def _written(task: Task, spans: Sequence[Range], figures: int, whole: bool) -> list[Facets]:
    """Just these results, rounded as asked, without a band's margins, in each form that they can take."""
    rounded = [span if whole else kept(kept(span, figures + 1), figures) for span in spans]
    if task.kind != "interval":
        return [rounded]
    centre, half = spans
    lower, upper = (kept(kept(end, figures + 1), figures) for end in _ends(centre, half))
    # Rounding moves the two ends separately, and so changes the width that they imply.
    by_ends = Range((upper.low - lower.high) / 2, (upper.high - lower.low) / 2)
    drift = 0.55 * (last_place(lower.size, figures) + last_place(upper.size, figures)) / 2
    return [
        [lower, upper, centre.widened(drift), by_ends.clipped(*half.widened(drift))],
        [*_ends(*rounded), *rounded],
    ]


def _shaped(span: Range, shape: tuple[int, ...]) -> Range:
    return Range(*(np.broadcast_to(end, shape) for end in span))


class Written(NamedTuple):
    """Some mistakes, one in each row, in each form that they can be written in."""

    forms: list[Facets]
    possible: Mask
    first: int  # the facets before this one match anything

    def accepted_by(self, band: Facets) -> Mask:
        each = (map(Range.meets, form[self.first :], band[self.first :]) for form in self.forms)
        return self.possible & reduce(np.logical_or, (reduce(np.logical_and, meets) for meets in each))


@dataclass(frozen=True)
class Landing:
    """Where one mistake lands, for each data set."""

    mistake: Mistake
    band: Sequence[Range | None]
    possible: Mask
    # Worked exactly and rounded as asked, it is accepted.
    passes: Mask
    # With some permitted rounding along the way, it may be accepted.
    may_pass: Mask


@dataclass(frozen=True)
class PartBands:
    key: list[Array]
    band: Facets
    landings: list[Landing]
    written: list[Written]

    def passing(self, band: Facets) -> Array:
        """How many mistakes this band would accept, as worked exactly and as rounded along the way."""
        return sum((each.accepted_by(band).sum(axis=0) for each in self.written), np.zeros_like(self.key[0]))

    @property
    def is_finite(self) -> Mask:
        return all_finite(self.band)

    @property
    def width(self) -> Array:
        return relative_width(self.band, self.key)


class Bands:
    """Derives bands for a batch of data sets."""

    def __init__(self, blueprint: Blueprint, fits: Fits) -> None:
        self.blueprint, self.fits = blueprint, fits
        self._printed = printed_ranges(blueprint, fits)
        self._reaches: dict[int, Reach] = {}
        self._lenient: dict[int, Reach] = {}
        self._parts: dict[tuple[Task, int], PartBands] = {}

    def reach(self, figures: int) -> Reach:
        if figures not in self._reaches:
            self._reaches[figures] = Reach(self.blueprint, self.fits, figures, self._printed)
        return self._reaches[figures]

    def of(self, task: Task, figures: int) -> PartBands:
        if (task, figures) not in self._parts:
            with np.errstate(all="ignore"):
                self._parts[task, figures] = self._derive(task, figures)
        return self._parts[task, figures]

    def issued(self, task: Task, figures: int) -> PartBands:
        """The bands that students get: with leeway by hand, where there is room for it."""
        bands = self._insisted_on(task, figures)
        if not self.blueprint.by_hand:
            return bands
        if figures not in self._lenient:
            self._lenient[figures] = LenientReach(self.blueprint, self.fits, figures, self._printed)
        with np.errstate(all="ignore"):
            wider = list(map(hull, bands.band, self._reached(task, self._lenient[figures])[1]))
            return replace(bands, band=grown(bands.band, wider, bands.passing, figures + 2))

    def _insisted_on(self, task: Task, figures: int) -> PartBands:
        """Extra figures are insisted on only for the data sets that need them."""
        strict, usual = self.of(task, figures), self.of(task, self.blueprint.exercise.figures)
        if strict is usual:
            return strict
        will_do = usual.is_finite & (task.is_p_value | (usual.width <= NOTICEABLE_WIDTH))
        pairs = list(zip(usual.landings, strict.landings, strict=True))
        for loose, tight in pairs:
            will_do &= tight.passes | ~loose.may_pass

        def either(loose: Range, tight: Range) -> Range:
            return hull(loose.only(will_do), tight)

        landings = [
            replace(
                tight, band=[a and b and either(a, b) for a, b in zip(loose.band, tight.band, strict=True)]
            )
            for loose, tight in pairs
        ]
        return replace(strict, band=list(map(either, usual.band, strict.band)), landings=landings)

    def _reached(self, task: Task, reach: Reach) -> tuple[list[Range], Facets]:
        """What each of a part's numbers can come out as, and the band for them."""
        assert task.term
        table, terms = self.fits.table, self.blueprint.needed_by(task)
        derived = partial(self.blueprint.routes.derivation, answered=answered_before(self.blueprint, task))
        spans = [reach.found(derived(term)).clipped(*table[term.name].domain) for term in terms]
        exact = [self.fits.value(term) for term in terms]
        return spans, facets(task, spans, exact, reach.figures, table[task.term.name].never_rounded)

    def _derive(self, task: Task, figures: int) -> PartBands:
        assert task.term
        reach, terms = self.reach(figures), self.blueprint.needed_by(task)
        exact = [self.fits.value(term) for term in terms]
        whole = self.fits.table[task.term.name].never_rounded
        answered = answered_before(self.blueprint, task)

        def held(term: Term) -> Range:
            return reach.held(self.blueprint.routes.derivation(term, answered))

        spans, band = self._reached(task, reach)
        written: list[Written] = []
        landings: list[Landing] = []
        for term, pairs in groupby(self.blueprint.mistakes_of(task), key=itemgetter(0)):
            mistakes, place = [mistake for _, mistake in pairs], terms.index(term)
            made = [self._made(mistake, term, spans[place], held) for mistake in mistakes]
            # The mistakes lie along a first axis, so that one pass rounds them all.
            wrong, *ends = np.array([(value, *span) for value, span in made]).swapaxes(0, 1)
            values = [np.broadcast_to(value, wrong.shape) for value in exact]
            found = [_shaped(span, wrong.shape) for span in spans]
            kept_on = [_shaped(held(each), wrong.shape) for each in terms]
            values[place], found[place], kept_on[place] = wrong, Range(*ends), Range(*ends)
            loosely = kept_on if whole else list(map(partial(_with_spare, figures=figures), kept_on, values))
            # A wrong slope usually moves the intercept too, so there any intercept matches.
            first = int(task.kind == "equation" and place == 1)
            recognised = facets(task, found, values, figures, whole)[first:]
            possible = np.asarray(np.isfinite(recognised).all(axis=(0, 1)))
            for results in ([Range.point(value) for value in values], loosely):
                written.append(Written(_written(task, results, figures, whole), possible, first))
            passes, may_pass = (each.accepted_by(band) for each in written[-2:])
            for row, mistake in enumerate(mistakes):
                own = [*[None] * first, *(Range(low[row], high[row]) for low, high in recognised)]
                landings.append(Landing(mistake, own, possible[row], passes[row], (passes | may_pass)[row]))
        return PartBands(self.fits.answer(task.term), band, landings, written)

    def _made(self, mistake: Mistake, term: Term, found: Range, held: Holder) -> tuple[Array, Range]:
        fits = self.fits
        value = fits.evaluate(mistake.formula, term)
        span = mistake.formula.evaluate(
            Rounded(fits.samples, None),
            lambda name: found if name == term.name else held(fits.table.term(name, term.settings)),
        )
        possible = np.isfinite(value)
        if mistake.when:
            possible &= fits.evaluate(parse(mistake.when), term) > 0
        # Dividing by what may be zero reaches everything; then only the exact value is recognised.
        span = hull(span.only(np.isfinite(span.size)), Range.point(value))
        return np.where(possible, value, np.nan), span.only(possible)
