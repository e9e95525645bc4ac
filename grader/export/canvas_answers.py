"""What Canvas accepts in a box: a range for a numerical question, and a list of texts for a blank."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from math import ceil, floor
from string import ascii_uppercase
from typing import NamedTuple

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variables import plain
from grader.exercise.variant import Ends, Question, Variant
from grader.export.boxes import small_p
from grader.marking.bands import accepted
from grader.marking.marker import Marker

# A band with more values than this, as one around zero has, is listed at fewer decimal places.
MOST_VALUES = 250
MOST_FIGURES = 10
# The key is also listed with up to this many figures more than were asked for.
SPARE_FIGURES = 3
# Classic Quizzes rounds what is typed in a numerical question to this many decimals.
NUMERICAL_DECIMALS = 4

Span = tuple[Decimal, Decimal]
# Multiples of one power of ten: the power, the first multiple and the last.
Run = tuple[int, int, int]


class Blank(NamedTuple):
    """With neither `figures` nor `decimals`, the answer is a letter or an exact number."""

    texts: tuple[str, ...]
    """All that is marked right. The first is the key."""
    figures: int | None = None
    decimals: int | None = None
    """Negative for tens, hundreds and so on."""


def _decimal(value: float) -> Decimal:
    return Decimal(repr(value))


def _span(ends: Ends) -> Span:
    return _decimal(ends[0]), _decimal(ends[1])


def _at(value: Decimal, power: int) -> Decimal:
    return value.scaleb(-power).to_integral_value(ROUND_HALF_UP).quantize(1).scaleb(power)


def _to_figures(value: Decimal, figures: int) -> Decimal:
    carried = _at(value, value.adjusted() - figures + 1)
    return _at(carried, carried.adjusted() - figures + 1)


def _run(low: Decimal, high: Decimal, power: int) -> Run:
    return power, ceil(low.scaleb(-power)), floor(high.scaleb(-power))


def _runs(low: Decimal, high: Decimal, figures: int) -> list[Run]:
    """Every number of so many significant figures, in a range that does not reach zero."""
    if high < 0:
        return [(power, -last, -first) for power, first, last in _runs(-high, -low, figures)]
    runs = (_run(low, high, decade - figures + 1) for decade in range(low.adjusted(), high.adjusted() + 1))
    return [
        (power, max(first, 10 ** (figures - 1)), min(last, 10**figures - 1)) for power, first, last in runs
    ]


def _is_short(runs: list[Run]) -> bool:
    return sum(last - first + 1 for _, first, last in runs) <= MOST_VALUES


def _spellings(value: Decimal) -> Iterator[str]:
    """With and without trailing zeros, the zero before the point, and the sign of a zero."""
    texts = [f"{abs(value):f}"]
    if value and abs(value.normalize().scaleb(-value.adjusted())) == 1:
        # 9.996 rounds to 10.0, which is easily written with the decimals of 9.99.
        texts.append(texts[0] + ("0" if "." in texts[0] else ".0"))
    text = texts[0]
    while "." in text and text.endswith("0"):
        texts.append(text := text[:-1].removesuffix("."))
    texts += [text[1:] for text in texts if text.startswith("0.")]
    for sign in ("-",) if value < 0 else ("",) if value else ("", "-"):
        yield from (sign + text for text in texts)


class Answers:
    """Lists the answers to one exercise."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._marker = Marker(blueprint)
        self._floor = plain(blueprint.exercise.p_floor)
        self._zero = small_p(blueprint.exercise.p_floor)[0]

    def _is_exact(self, task: Task) -> bool:
        return bool(task.term and self._blueprint.table[task.term.name].never_rounded)

    def _has_either_sign(self, task: Task) -> bool:
        return bool(task.term and self._blueprint.table[task.term.name].either_sign)

    def fits_numerical(self, task: Task, question: Question) -> bool:
        """Whether a numerical question can mark this part, for all its rounding."""
        low, high = _span(accepted(task.part, question)[0])
        unit = Decimal(1).scaleb(-NUMERICAL_DECIMALS)
        if self._is_exact(task):
            return _at(low, -NUMERICAL_DECIMALS) == low
        if task.part.tolerance:
            return high - low >= 2 * unit
        least = max(low, -high)
        return least >= unit.scaleb(question.figures - 1) or high - low >= 100 * unit

    def ranges(self, task: Task, question: Question) -> list[tuple[str, str]]:
        """The band, stretched to wherever Canvas may round a value that lies in it."""
        low, high = _span(accepted(task.part, question)[0])
        spans = [(min(low, _at(low, -NUMERICAL_DECIMALS)), max(high, _at(high, -NUMERICAL_DECIMALS)))]
        if self._has_either_sign(task):
            spans.append((-spans[0][1], -spans[0][0]))
        return [(f"{low:f}", f"{high:f}") for low, high in spans]

    def blanks(self, task: Task, question: Question, variant: Variant) -> list[Blank]:
        if not task.term:
            letter = ascii_uppercase[int(question.key[0]) - 1]
            return [Blank((letter, f"{letter}.", f"{letter})", f"({letter})"))]
        if task.is_p_value:
            return [self._p_value(task, question, variant)]
        bands = accepted(task.part, question)
        return [
            self._number(task, question.figures, _decimal(key), _span(ends))
            for key, ends in zip(question.key, bands, strict=False)
        ]

    def _p_value(self, task: Task, question: Question, variant: Variant) -> Blank:
        """Below the floor the answer is the bound, as no list could hold every way to write a tiny number."""
        key, least = _decimal(question.key[0]), Decimal(self._floor)
        low, high = _span(accepted(task.part, question)[0])
        bound, zero = self._marker.mark_part(task, [variant] * 2, [f"<{self._floor}", self._zero])
        if bound.verdict != "correct":
            return self._number(task, question.figures, key, (low, high))
        bounds = [
            f"{name}<{space}{number}"
            for number in (self._floor, self._floor[1:])
            for name, space in (("", ""), ("", " "), ("p", ""), ("p ", " "))
        ]
        bounds += [self._zero] * (zero.verdict == "correct")
        if key < least:
            short = _to_figures(key, question.figures)
            if low <= short <= high:
                bounds += [f"{float(short):.{question.figures - 1}e}", f"{short:e}"]
                bounds += _spellings(short) if short.adjusted() > -MOST_FIGURES else ()
        if high < least:
            return Blank(tuple(dict.fromkeys(bounds)), question.figures)
        blank = self._number(task, question.figures, max(key, least), (max(low, least), high))
        texts = (*bounds, *blank.texts) if key < least else (*blank.texts, *bounds)
        return blank._replace(texts=tuple(dict.fromkeys(texts)))

    def _number(self, task: Task, figures: int, key: Decimal, band: Span) -> Blank:
        low, high = band
        # A tolerance can be finer than the figures that the sheet asks for.
        while task.part.tolerance and figures < MOST_FIGURES and _to_figures(key, figures) != key:
            if high - low >= 2 * Decimal(1).scaleb(key.adjusted() - figures + 1):
                break
            figures += 1
        rule = Blank(())
        if self._is_exact(task) and low == high:
            shown, runs = Decimal(plain(float(key))), []
        elif (low > 0 or high < 0) and _is_short(runs := _runs(low, high, figures)):
            shown, rule = _to_figures(key, figures), Blank((), figures=figures)
        else:
            power = (high - low).adjusted() - 2 if high > low else 0
            while not _is_short(runs := [_run(low, high, power)]):
                power += 1
            shown, rule = _at(key, power), Blank((), decimals=-power)
        if not low <= shown <= high:
            raise GraderError(
                f"{self._blueprint.name}, part {task.id}: Canvas compares a blank with a list of texts, "
                f"and no rounded answer lies between {low} and {high}. Give it a wider tolerance, or none."
            )
        listed = (
            Decimal(count).scaleb(power) for power, first, last in runs for count in range(first, last + 1)
        )
        longer = (_to_figures(key, figures + spare) for spare in range(SPARE_FIGURES + 1) if runs and key)
        values = [shown, *listed, *(value for value in longer if low <= value <= high)]
        if self._has_either_sign(task):
            values += [-value for value in values]
        return rule._replace(
            texts=tuple(dict.fromkeys(text for value in values for text in _spellings(value)))
        )
