"""The gaps of a Moodle cloze question. Moodle marks by the first alternative that matches."""

import html
import math
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from string import ascii_uppercase

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variables import plain
from grader.exercise.variant import Ends, Question
from grader.export.boxes import STORED_FIGURES, gap_names, option_share, shown_key, small_p, too_short
from grader.export.moodle_text import in_gap
from grader.export.question import Item
from grader.marking.bands import accepted
from grader.marking.boxes import box_for
from grader.marking.marker import Marker
from grader.marking.reading import read
from grader.marking.reasons import TOO_FEW_DIGITS, Reasons
from grader.render.text import plain_text

MOST_TOTAL_WEIGHT = 10_000
_NEAREST = Context(STORED_FIGURES)
_UPWARDS, _DOWNWARDS = Context(STORED_FIGURES, ROUND_CEILING), Context(STORED_FIGURES, ROUND_FLOOR)


def whole_weights(points: Sequence[float]) -> list[int]:
    """Whole numbers in the ratio of `points`. Moodle shows a gap with any other weight as text."""
    total = sum(points)
    if not total:
        return [1] * len(points)
    if total <= MOST_TOTAL_WEIGHT and all(each == int(each) for each in points):
        return list(map(int, points))
    shares = [Fraction(each / total).limit_denominator(MOST_TOTAL_WEIGHT) for each in points]
    is_exact = all(
        math.isclose(share * total, each, rel_tol=1e-6) for share, each in zip(shares, points, strict=True)
    )
    common = math.lcm(*(share.denominator for share in shares))
    scale = common if is_exact and common <= MOST_TOTAL_WEIGHT else MOST_TOTAL_WEIGHT
    return [max(round(share * scale), each > 0) for share, each in zip(shares, points, strict=True)]


def _covering(ends: Ends) -> str:
    """A range as `centre:tolerance`, with both ends inside it even after Moodle has stored it."""
    low, high = Decimal(repr(ends[0])), Decimal(repr(ends[1]))
    centre = _NEAREST.divide(low + high, 2)
    return f"{centre!s}:{_UPWARDS.plus(max(centre - low, high - centre))!s}".lower()


def _inside(key: str, ends: Ends) -> str:
    """`key:tolerance`, as wide as fits in the range."""
    room = min(Decimal(key) - Decimal(repr(ends[0])), Decimal(repr(ends[1])) - Decimal(key))
    return f"{key}:{_DOWNWARDS.plus(room):g}"


def _overlaps(named: Sequence[tuple[str, Ends]]) -> list[tuple[tuple[str, ...], Ends]]:
    """Each range, and each stretch that some share, with the names that cover it. Most names come first."""
    in_order = sorted([ends for _, ends in named])
    if all(one[1] < other[0] for one, other in pairwise(in_order)):
        return [((name,), ends) for name, ends in named]
    stretches = dict.fromkeys(
        (max(one[0], other[0]), min(one[1], other[1]))
        for (_, one), (_, other) in combinations_with_replacement(named, 2)
        if one[0] <= other[1] and other[0] <= one[1]
    )
    covered = [
        ([name for name, ends in named if ends[0] <= low and high <= ends[1]], (low, high))
        for low, high in stretches
    ]
    covered.sort(key=lambda each: -len(each[0]))
    return [(tuple(dict.fromkeys(names)), ends) for names, ends in covered]


class Gaps:
    """Writes the gaps of one exercise. `inline` turns Markdown into HTML."""

    def __init__(self, blueprint: Blueprint, inline: Callable[[str], str]) -> None:
        self._blueprint = blueprint
        self._marker, self._reasons = Marker(blueprint), Reasons(blueprint)
        self._boxes = {task.id: box_for(blueprint, task) for task in blueprint.tasks}
        self._zero = small_p(blueprint.exercise.p_floor)[0]
        self._inline = inline
        self.weights = whole_weights(
            [
                task.part.points / len(gap_names(task.kind))
                for task in blueprint.tasks
                for _ in gap_names(task.kind)
            ]
        )

    def of(self, item: Item) -> list[str]:
        return [
            f"{{{weight}:{gap}}}" for weight, gap in zip(self.weights, self._unweighted(item), strict=True)
        ]

    def _unweighted(self, item: Item) -> Iterator[str]:
        for task, question, worked in zip(
            self._blueprint.tasks, item.variant.questions, item.solution.parts, strict=True
        ):
            if not task.term:
                yield "MULTICHOICE_V:" + "~".join(self._options(task, question))
                continue
            solved = read(worked.typed, self._boxes[task.id], ".").values
            for place in range(len(question.key)):
                shown = [str(value) for value in solved[place : place + 1]]
                yield "NUMERICAL:" + "~".join(self._alternatives(task, question, place, shown, item))

    def _options(self, task: Task, question: Question) -> Iterator[str]:
        for position, (option, index) in enumerate(zip(question.options, question.order, strict=True)):
            share = option_share(task, question, position)
            is_key = position + 1 == question.key[0]
            feedback = "" if is_key else "#" + self._rich(self._reasons.option_hint(task, index))
            # The letter is the worked solution's, and names the option in a download of responses.
            yield f"{_credit(share)}{ascii_uppercase[position]}. {self._rich(option)}{feedback}"

    def _rich(self, markdown: str) -> str:
        return in_gap(str(self._inline(markdown)))

    def _alternatives(
        self, task: Task, question: Question, place: int, solved: list[str], item: Item
    ) -> Iterator[str]:
        assert task.term
        say, band = self._reasons.say, accepted(task.part, question)[place]
        either_sign = self._blueprint.table[task.term.name].either_sign

        def alternatives(share: float, ends: Ends, reason: str) -> Iterator[str]:
            low, high = ends
            spans = [(max(low, 0.0), high), (-high, min(-low, 0.0))] * (high >= 0) if either_sign else [ends]
            return (f"{_credit(share)}{_covering(span)}{_pop_up(reason)}" for span in spans)

        # Moodle shows the first right value as the answer. The band is not symmetric about it.
        key = shown_key(question, place, solved, band)
        yield f"={_inside(key, band)}"
        yield from alternatives(1.0, band, "")
        if task.is_p_value:
            (mark,) = self._marker.mark_part(task, [item.variant], [self._zero])
            yield f"{_credit(mark.verdict == 'correct')}0:0{_pop_up(mark.reason)}"
        for names, ends in _overlaps(_mistakes(self._blueprint, task, question, place)):
            if not band[0] <= ends[0] <= ends[1] <= band[1]:
                share = max(task.part.credit.get(name, 0.0) for name in names)
                yield from alternatives(share, ends, self._reasons.hint(task, names, question.figures))
        if task.part.tolerance:
            yield from alternatives(0.0, question.band[place], say("outside-tolerance"))
        yield f"{_credit(0.0)}*{_pop_up(say('wrong'))}"


@lru_cache(maxsize=1024)
def _pop_up(markdown: str) -> str:
    """A box's feedback appears in a pop-up, where maths is not typeset."""
    return markdown and "#" + in_gap(html.escape(" ".join(plain_text(markdown).split()), quote=False))


@lru_cache(maxsize=64)
def _credit(share: float) -> str:
    return "=" if share == 1 else f"%{plain(round(100 * share, 5)) if share else 0}%"


def _mistakes(blueprint: Blueprint, task: Task, question: Question, place: int) -> list[tuple[str, Ends]]:
    """Where the known mistakes land in one gap. One that spoils only a part's other gap is left out."""
    right = question.band[place]
    named = [
        (mistake.name, ends)
        for mistake in question.mistakes
        if (ends := mistake.band[place]) and ends != right
    ]
    return named + [(TOO_FEW_DIGITS, (value, value)) for value in too_short(blueprint, task, question, place)]
