"""A QTI 2.1 item's scoring: for each part, the conditions to try in turn.

Ranges are written with `gte` and `lte`. Engines disagree about `equal` with a tolerance.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple

from markupsafe import Markup

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variables import plain
from grader.exercise.variant import Band, Question, Variant
from grader.export.boxes import gap_names, option_share, shown_key, small_p, too_short
from grader.marking.bands import accepted
from grader.marking.marker import Marker
from grader.marking.reasons import TOO_FEW_DIGITS, Reasons


class Branch(NamedTuple):
    condition: Markup
    points: str
    reason: str  # Markdown


class Scoring(NamedTuple):
    """One part. The first branch whose condition holds is the one that counts."""

    base_type: str
    keys: dict[str, str]
    """The right answer for each response."""
    branches: Sequence[Branch]


class _Match(NamedTuple):
    names: tuple[str, ...]
    bands: tuple[Band, ...]


def _applied(operator: str, *operands: str) -> str:
    return f"<{operator}>{''.join(operands)}</{operator}>"


def _joined(operator: str, conditions: Iterable[str]) -> str:
    first, *rest = conditions
    return _applied(operator, first, *rest) if rest else first


def _number(value: float) -> str:
    return f'<baseValue baseType="float">{value!r}</baseValue>'


def _variable(response: str) -> str:
    return f'<variable identifier="{response}"/>'


def _within(facets: Sequence[str], band: Band) -> str:
    limits = (
        _applied(operator, facet, _number(end))
        for facet, ends in zip(facets, band, strict=False)
        if ends
        for operator, end in zip(("gte", "lte"), ends, strict=True)
        if abs(end) < float("inf")
    )
    return _joined("and", limits)


def _meet(one: Band, other: Band) -> bool:
    return all(not (a and b) or (a[0] <= b[1] and b[0] <= a[1]) for a, b in zip(one, other, strict=True))


class Scorer:
    """Writes the scoring of one exercise."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._marker, self._reasons = Marker(blueprint), Reasons(blueprint)
        self._zero = small_p(blueprint.exercise.p_floor)[0]
        self.responses = [
            [f"RESPONSE_{number}_{name}".rstrip("_") for name in gap_names(task.kind)]
            for number, task in enumerate(blueprint.tasks, 1)
        ]

    def of(self, variant: Variant) -> list[Scoring]:
        return [
            self._numbers(task, question, responses, variant)
            if task.term
            else self._choice(task, question, responses)
            for task, question, responses in zip(
                self._blueprint.tasks, variant.questions, self.responses, strict=True
            )
        ]

    def _branch(self, task: Task, condition: str, share: float, reason: str) -> Branch:
        return Branch(Markup(condition), plain(share * task.part.points), reason)

    def _choice(self, task: Task, question: Question, responses: Sequence[str]) -> Scoring:
        branches = []
        key = ascii_uppercase[int(question.key[0]) - 1]
        for position, index in enumerate(question.order):
            letter = ascii_uppercase[position]
            chosen = f'<baseValue baseType="identifier">{letter}</baseValue>'
            share = option_share(task, question, position)
            reason = self._reasons.say("correct") if letter == key else self._reasons.option_hint(task, index)
            branches.append(
                self._branch(task, _applied("match", _variable(responses[0]), chosen), share, reason)
            )
        return Scoring("identifier", {responses[0]: key}, branches)

    def _numbers(self, task: Task, question: Question, responses: Sequence[str], variant: Variant) -> Scoring:
        say, band = self._reasons.say, accepted(task.part, question)
        readings = self._readings(task, responses)

        def in_all(*bands: Band) -> str:
            return _joined("or", (_joined("and", (_within(facets, b) for b in bands)) for facets in readings))

        branches = [self._branch(task, in_all(band), 1.0, say("correct"))]
        if task.is_p_value:
            # A box for a number cannot take `<`, so zero stands for the bound, as in software's 0.000.
            (mark,) = self._marker.mark_part(task, [variant], [self._zero])
            branches.append(self._branch(task, in_all(((0.0, 0.0),)), mark.verdict == "correct", mark.reason))
        shares = {
            match: max(task.part.credit.get(name, 0.0) for name in match.names)
            for match in _mistakes(self._blueprint, task, question)
        }
        # Where mistakes overlap, the best credit counts and the hint names none of them.
        for match in sorted(shares, key=lambda match: (-shares[match], -len(match.names))):
            hint = self._reasons.hint(task, match.names, question.figures)
            branches.append(self._branch(task, in_all(*match.bands), shares[match], hint))
        if task.part.tolerance:
            branches.append(self._branch(task, in_all(question.band), 0.0, say("outside-tolerance")))
        is_blank = _joined("or", (_applied("isNull", _variable(response)) for response in responses))
        branches.append(self._branch(task, _applied("not", is_blank), 0.0, say("wrong")))
        keys = {
            response: shown_key(question, place, [], band[place]) for place, response in enumerate(responses)
        }
        return Scoring("float", keys, branches)

    def _readings(self, task: Task, responses: Sequence[str]) -> list[list[str]]:
        """What a band is compared with, for each sign that the answer may take."""
        assert task.term
        facets = [_variable(response) for response in responses]
        if task.kind == "interval":
            lower, upper = facets
            doubled = _applied("sum", lower, upper), _applied("subtract", upper, lower)
            facets += [_applied("divide", each, _number(2.0)) for each in doubled]
        if self._blueprint.table[task.term.name].either_sign:
            return [facets, [_applied("subtract", _number(0.0), facet) for facet in facets]]
        return [facets]


def _mistakes(blueprint: Blueprint, task: Task, question: Question) -> Iterator[_Match]:
    """Each known mistake, and each pair that one answer could match."""
    named = [(mistake.name, mistake.band) for mistake in question.mistakes]
    if len(question.key) == 1:
        named += [(TOO_FEW_DIGITS, ((value, value),)) for value in too_short(blueprint, task, question, 0)]
    yield from (_Match((name,), (band,)) for name, band in named)
    for (one, one_band), (other, other_band) in combinations(named, 2):
        if one != other and _meet(one_band, other_band):
            yield _Match((one, other), (one_band, other_band))
