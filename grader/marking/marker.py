"""The one marking engine: typed text and issued variants in, marks with reasons out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, DecimalTuple
from functools import cached_property
from math import inf, nan

import numpy as np
from msgspec import structs

from grader.exercise import markup
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Question, Variant
from grader.marking.bands import Bands, accepted, facet_values, within
from grader.marking.boxes import box_for, with_options
from grader.marking.early_rounding import FURTHEST, EarlyRounding
from grader.marking.follow_through import Answers, follow_through, marking_order
from grader.marking.marks import Mark, Verdict
from grader.marking.reading import Box, DecimalMark, Reading, decimal_mark_of, read
from grader.marking.reasons import ROUNDED_TOO_EARLY, TOO_FEW_DIGITS, Reasons
from grader.regression.samples import Mask

# R's table prints `<2e-16` for any p below the machine epsilon, which is a little more.
R_FLOOR, R_EPSILON = 2e-16, 2.220446049250313e-16

Typed = Mapping[str, str]


class Marker:
    """Marks answers to one exercise."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self._boxes = [box_for(blueprint, task) for task in blueprint.tasks]
        self._reasons = Reasons(blueprint)

    @cached_property
    def _order(self) -> list[int]:
        return marking_order(self.blueprint)

    def boxes(self, variant: Variant) -> list[Box]:
        return list(map(with_options, self._boxes, variant.questions))

    def entries(self, variant: Variant, typed: Typed) -> Iterator[tuple[str, Box]]:
        """Each part's text, by part id, with its box."""
        return zip(
            (typed.get(task.id, "") for task in self.blueprint.tasks), self.boxes(variant), strict=True
        )

    def read(self, variant: Variant, typed: Typed, decimal_mark: DecimalMark | None = None) -> list[Reading]:
        """How each answer is read. Without a decimal mark, the student's other answers may settle it."""
        entries = list(self.entries(variant, typed))
        readings = [read(text, box, decimal_mark) for text, box in entries]
        if (
            not decimal_mark
            and any(each.status == "ambiguous" for each in readings)
            and (shown := decimal_mark_of(entries))
        ):
            return [read(text, box, shown) for text, box in entries]
        return readings

    def mark(
        self,
        variants: Sequence[Variant],
        typed: Sequence[Typed],
        decimal_marks: Sequence[DecimalMark | None] | None = None,
    ) -> list[list[Mark]]:
        """For each student, a mark for each part."""
        tasks = self.blueprint.tasks
        readings = list(map(self.read, variants, typed, decimal_marks or [None] * len(variants)))
        marks = [
            [
                self._against_key(task, question, texts.get(task.id, ""), reading)
                for task, question, reading in zip(tasks, variant.questions, read_as, strict=True)
            ]
            for variant, texts, read_as in zip(variants, typed, readings, strict=True)
        ]
        # Only students with a wrong answer need their working retraced, which is done many at a time.
        by_rule = defaultdict(list)
        for row, variant in enumerate(variants):
            if any(mark.verdict == "wrong" for mark in marks[row]):
                by_rule[tuple(question.figures for question in variant.questions)].append(row)
        for rows in by_rule.values():
            for batch in (rows[span] for span in self.blueprint.batches(len(rows))):
                self._retrace(
                    [variants[row] for row in batch],
                    [readings[row] for row in batch],
                    [marks[row] for row in batch],
                )
        return marks

    def mark_part(self, task: Task, variants: Sequence[Variant], texts: Sequence[str]) -> list[Mark]:
        """One part for each student, against its band alone, as an LMS would mark it."""
        place = self.blueprint.tasks.index(task)
        box, questions = self._boxes[place], (variant.questions[place] for variant in variants)
        return [
            self._against_key(task, question, text, read(text, with_options(box, question), "."))
            for question, text in zip(questions, texts, strict=True)
        ]

    def _against_key(self, task: Task, question: Question, text: str, reading: Reading) -> Mark:
        mistakes: tuple[str, ...] = ()
        verdict: Verdict
        if reading.status == "blank":
            verdict, reason = "blank", self._reasons.say("blank")
        elif not reading.values:
            verdict, reason = "unreadable", markup.escape(reading.reason)
        elif task.term:
            verdict, mistakes, reason = self._judge_number(task, question, reading)
        else:
            verdict, mistakes, reason = self._judge_choice(task, question, int(reading.values[0]))
        part = task.part
        share = (
            1.0
            if verdict == "correct"
            else max((part.credit.get(name, 0.0) for name in mistakes), default=0.0)
        )
        return Mark(
            exercise=self.blueprint.name,
            part=task.id,
            typed=text,
            read_as=reading.read_as or (str(reading.values[0]) if mistakes else ""),
            verdict=verdict,
            mistakes=mistakes,
            points=share * part.points,
            max_points=part.points,
            reason=reason,
        )

    def _judge_choice(
        self, task: Task, question: Question, position: int
    ) -> tuple[Verdict, tuple[str, ...], str]:
        if position == question.key[0]:
            return "correct", (), self._reasons.say("correct")
        index = question.order[position - 1]
        name = task.part.options[index].name
        return "wrong", (name,) if name else (), self._reasons.option_hint(task, index)

    def _judge_number(
        self, task: Task, question: Question, reading: Reading
    ) -> tuple[Verdict, tuple[str, ...], str]:
        say = self._reasons.say
        values = facet_values(task.kind, self._numbers(task, reading))
        band = accepted(task.part, question)
        if reading.status == "value" and not reading.bound and within(values, band):
            return "correct", (), say("correct")
        if (bound := self._bound(task, reading)) is not None:
            if not task.is_p_value or bound > self.blueprint.exercise.p_floor:
                return "wrong", (), say("loose-bound" if task.is_p_value else "wrong")
            if question.band[0][0] < (R_EPSILON if bound == R_FLOOR else bound):
                return "correct", (), say("correct-bound")
            return "wrong", (), say("false-bound")
        names = [mistake.name for mistake in question.mistakes if within(values, mistake.band)]
        if reading.status != "value" and not names:
            return "unreadable", (), markup.escape(reading.reason)
        is_counted = task.term and self.blueprint.table[task.term.name].never_rounded
        if not (names or is_counted) and _is_key_with_fewer_digits(reading.values, question):
            names.append(TOO_FEW_DIGITS)
        if mistakes := tuple(dict.fromkeys(names)):
            return "wrong", mistakes, self._reasons.hint(task, mistakes, question.figures)
        least, most = self.blueprint.table[task.term.name].domain if task.term else (-inf, inf)
        if not least <= values[0] <= most:
            return "wrong", (), say("impossible-answer")
        return "wrong", (), say(_what_is_wrong(task, values, question))

    def _numbers(self, task: Task, reading: Reading) -> list[float]:
        either_sign = task.term and self.blueprint.table[task.term.name].either_sign
        return [float(abs(value) if either_sign else value) for value in reading.values]

    @staticmethod
    def _bound(task: Task, reading: Reading) -> float | None:
        """The upper bound that an answer states. Software's `0.000` means below 0.0005."""
        value = reading.values[0]
        if reading.bound:
            return float(value)
        return 0.5 * 10.0 ** int(value.as_tuple().exponent) if task.is_p_value and value == 0 else None

    def _retrace(
        self, variants: list[Variant], readings: list[list[Reading]], marks: list[list[Mark]]
    ) -> None:
        """Revise wrong marks that follow from earlier answers, or from rounding too early."""
        blueprint = self.blueprint
        answers = [self._answers(place, variants, readings, marks) for place in range(len(blueprint.tasks))]
        outcomes = follow_through(Bands(blueprint, blueprint.fits(variants)), answers, self._order)
        unexplained = [
            part.wrong & (outcome.followed == 0) for part, outcome in zip(answers, outcomes, strict=True)
        ]
        self._name_early_rounding(variants, answers, unexplained, marks)
        for place, outcome in enumerate(outcomes):
            rows = np.flatnonzero(np.any(outcome, axis=0))
            for row, sources in zip(rows.tolist(), np.array(outcome)[:, rows].T.tolist(), strict=True):
                marks[row][place] = self._revised(marks[row], place, *sources)

    def _answers(
        self, place: int, variants: list[Variant], readings: list[list[Reading]], marks: list[list[Mark]]
    ) -> Answers:
        task, first = self.blueprint.tasks[place], variants[0].questions[place]
        nothing = [nan] * len(first.key)
        rows = []
        for variant, read_as, marked in zip(variants, readings, marks, strict=True):
            reading, is_wrong = read_as[place], marked[place].verdict == "wrong"
            numbers = digits = nothing
            if reading.status != "value" and not is_wrong:
                pass
            elif not task.term:
                numbers = [variant.questions[place].order[int(reading.values[0]) - 1]]
            elif (bound := self._bound(task, reading)) is None:
                numbers = self._numbers(task, reading)
                digits = [len(_significant(value).digits) for value in reading.values]
            elif is_wrong and task.is_p_value and bound <= self.blueprint.exercise.p_floor:
                numbers, digits = [bound], [0]
            rows.append(
                [is_wrong and numbers is not nothing, bool(marked[place].mistakes), *numbers, *digits]
            )
        columns = np.array(rows, dtype=float).T.copy()
        typed_numbers, typed_digits = np.split(columns[2:], 2)
        return Answers(task, first.figures, typed_numbers, typed_digits, *columns[:2] > 0)

    def _name_early_rounding(
        self,
        variants: list[Variant],
        answers: list[Answers],
        unexplained: list[Mask],
        marks: list[list[Mark]],
    ) -> None:
        suspects: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for place, part in enumerate(answers):
            candidates = np.flatnonzero(unexplained[place]).tolist() if part.task.term else []
            for row, numbers in zip(candidates, part.numbers[:, candidates].T.tolist(), strict=True):
                if _may_be_rounding(part.task, marks[row][place], numbers, variants[row].questions[place]):
                    suspects[part.figures].setdefault(place, []).append(row)
        for figures, by_place in suspects.items():
            rows = sorted({row for each in by_place.values() for row in each})
            habits = EarlyRounding(
                self.blueprint, self.blueprint.fits([variants[row] for row in rows]), figures
            )
            reason = self._reasons.say(ROUNDED_TOO_EARLY, figures)
            for place, wanted in by_place.items():
                task = answers[place].task
                explained = np.array(rows)[habits.explains(task, answers[place].numbers[:, rows])]
                points = task.part.credit.get(ROUNDED_TOO_EARLY, 0.0) * task.part.points
                for row in set(wanted).intersection(explained.tolist()):
                    marks[row][place] = structs.replace(
                        marks[row][place], mistakes=(ROUNDED_TOO_EARLY,), points=points, reason=reason
                    )

    def _revised(self, marks: list[Mark], place: int, followed: int, trivial: int, impossible: int) -> Mark:
        say, mark, task = self._reasons.say, marks[place], self.blueprint.tasks[place]
        if not followed:
            why = say("trivial" if trivial else "impossible", sources=trivial or impossible)
            return structs.replace(mark, reason=f"{mark.reason} {why}")
        own = task.part.follow_through
        share = self.blueprint.exercise.follow_through if own is None else own
        slipped = any(each.verdict != "correct" for at, each in enumerate(marks) if followed >> at & 1)
        in_full = "follow-through" if slipped else "follow-through-rounded"
        reason = say(in_full if share == 1 else "follow-through-reduced", sources=followed)
        points = max(share * mark.max_points, mark.points)
        return structs.replace(mark, verdict="follow-through", mistakes=(), points=points, reason=reason)


def _may_be_rounding(task: Task, mark: Mark, numbers: Sequence[float], question: Question) -> bool:
    """Whether an answer is near the key, and not wrong for a reason that is already known."""
    is_near = all(
        abs(number - key) < FURTHEST * abs(key) for number, key in zip(numbers, question.key, strict=True)
    )
    return is_near and not mark.mistakes and not within(facet_values(task.kind, numbers), question.band)


def _significant(value: Decimal) -> DecimalTuple:
    """In 240 the zero may be a place-holder; in 2.40 it is a digit."""
    written = value.as_tuple()
    return value.normalize().as_tuple() if int(written.exponent) >= 0 else written


def _is_key_with_fewer_digits(values: Sequence[Decimal], question: Question) -> bool:
    def rounds_to(value: Decimal, key: float, band: tuple[float, float]) -> bool:
        _, digits, exponent = _significant(value)
        short = (
            value != 0
            and len(digits) < question.figures
            and abs(float(value) - key) <= 0.5001 * 10.0 ** int(exponent)
        )
        return short or band[0] <= float(value) <= band[1]

    inside = within(list(map(float, values)), question.band[: len(values)])
    return not inside and all(map(rounds_to, values, question.key, question.band))


def _what_is_wrong(task: Task, values: Sequence[float], question: Question) -> str:
    right = [within([value], [ends]) for value, ends in zip(values, question.band, strict=True)]
    if all(right):
        return "outside-tolerance"
    if task.kind == "interval" and right[2] != right[3]:
        return "wrong-width" if right[2] else "wrong-centre"
    if task.kind == "equation" and any(right):
        return "wrong-slope" if right[0] else "wrong-intercept"
    return "wrong"
