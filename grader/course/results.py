"""A class's marks: the automatic ones, and then the instructor's decisions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from msgspec import structs

from grader.course.answers.times import is_before
from grader.course.decisions import Decisions, Override, Ruling, key_of, points_for
from grader.course.people.roster import Student
from grader.course.progress import Progress, in_groups, silent
from grader.course.record import Enrolled, Record
from grader.course.submission import Submission
from grader.marking.marker import Marker
from grader.marking.marks import Mark
from grader.marking.reading import DecimalMark, Reading, decimal_mark_of
from grader.render.solution import as_typed
from grader.render.text import plain_text

NO_DECISIONS = Decisions()


class Adjusted(NamedTuple):
    """Why a mark's points are not the automatic ones, and what those were."""

    ruling: Ruling
    automatic: float

    @property
    def override(self) -> Override | None:
        return self.ruling if isinstance(self.ruling, Override) else None

    @property
    def kind(self) -> Literal["override", "kept"]:
        return "override" if self.override else "kept"

    @property
    def comment(self) -> str:
        return self.override.comment if self.override else ""


@dataclass(frozen=True)
class Result:
    """One student's marks, an exercise at a time. Points are final; verdicts and reasons are automatic."""

    enrolled: Enrolled
    submission: Submission
    by_exercise: tuple[Sequence[Mark], ...]
    adjusted: Mapping[str, Adjusted] = field(default_factory=dict)
    """By `exercise.part`."""
    top_up: float = 0.0
    """Points that a regrade added to keep its promise that no total goes down."""

    @property
    def student(self) -> Student:
        return self.enrolled.student

    @cached_property
    def marks(self) -> list[Mark]:
        return [mark for marks in self.by_exercise for mark in marks]

    @cached_property
    def points(self) -> float:
        return round(sum([mark.points for mark in self.marks]) + self.top_up, 9)


class ToReview(NamedTuple):
    """An unreadable answer that nobody has ruled on, with the right one."""

    student: Student
    mark: Mark
    answer: str


def newest(received: Iterable[Submission]) -> dict[str, Submission]:
    """The submission that counts for each student: the last received, unless it is dated before another."""
    counting: dict[str, Submission] = {}
    for submission in received:
        earlier = counting.get(submission.student)
        if not (earlier and is_before(submission.timestamp, earlier.timestamp)):
            counting[submission.student] = submission
    return counting


def mark_class(
    record: Record,
    received: Iterable[Submission],
    decisions: Decisions = NO_DECISIONS,
    progress: Progress = silent,
) -> list[Result]:
    """Results, in roster order, for the students who submitted or were given a mark by hand."""
    return [
        decided(result, decisions) for result in mark_automatically(record, received, decisions, progress)
    ]


def mark_student(
    record: Record,
    enrolled: Enrolled,
    received: Iterable[Submission] = (),
    decisions: Decisions = NO_DECISIONS,
    markers: Sequence[Marker] = (),
) -> Result:
    """One student's result. With no submission, every answer is blank. `markers` saves making them again."""
    nothing, alone = Submission(enrolled.student.id, {}, ""), structs.replace(record, students=(enrolled,))
    return decided(mark_automatically(alone, [nothing, *received], decisions, silent, markers)[0], decisions)


def mark_automatically(
    record: Record,
    received: Iterable[Submission],
    decisions: Decisions,
    progress: Progress = silent,
    markers: Sequence[Marker] = (),
) -> list[Result]:
    """As `mark_class`, and for the same students, but before any decision is applied."""
    counting = {student: Submission(student, {}, "") for student in decisions.standing} | newest(received)
    markers = markers or [Marker(blueprint) for blueprint in record.blueprints()]
    results: list[Result] = []
    for group in in_groups(
        [each for each in record.students if each.student.id in counting], "Marking", progress, 2000
    ):
        submissions = [counting[each.student.id] for each in group]
        typed = [[_answers_to(marker, submission) for submission in submissions] for marker in markers]
        decimal_marks = _decimal_marks(record, markers, group, typed)
        marks = [
            marker.mark([each.variants[place] for each in group], typed[place], decimal_marks)
            for place, marker in enumerate(markers)
        ]
        results += map(Result, group, submissions, zip(*marks, strict=True))
    return results


def decided(result: Result, decisions: Decisions) -> Result:
    """An automatic result with overrides and promises applied."""
    student = result.student.id
    top_up = decisions.top_up(student, result.submission.answers)
    if not (top_up or decisions.concern(student)):
        return result
    adjusted = {}

    def final(mark: Mark) -> Mark:
        if not (ruling := decisions.ruling(student, mark)):
            return mark
        adjusted[key_of(mark)] = Adjusted(ruling, mark.points)
        return structs.replace(mark, points=points_for(ruling, mark))

    by_exercise = tuple(list(map(final, marks)) for marks in result.by_exercise)
    lost = sum(mark.max_points - mark.points for marks in by_exercise for mark in marks)
    return Result(result.enrolled, result.submission, by_exercise, adjusted, round(min(top_up, lost), 9))


def to_review(record: Record, results: Iterable[Result]) -> list[ToReview]:
    blueprints = record.blueprints()
    return [
        ToReview(result.student, mark, as_typed(blueprint, task, question))
        for result in results
        if "unreadable" in [mark.verdict for mark in result.marks]
        for blueprint, variant, marks in zip(
            blueprints, result.enrolled.variants, result.by_exercise, strict=True
        )
        for task, question, mark in zip(blueprint.tasks, variant.questions, marks, strict=True)
        if mark.verdict == "unreadable" and mark.max_points and key_of(mark) not in result.adjusted
    ]


@lru_cache(maxsize=4096)
def plain_reason(markdown: str) -> str:
    """A reason on one line, with no markup."""
    return " ".join(plain_text(markdown, len(markdown) + 1000).split())


def read_submission(
    record: Record, enrolled: Enrolled, submission: Submission, markers: Sequence[Marker] = ()
) -> list[list[Reading]]:
    """How marking will read each answer, an exercise at a time. Unlike a mark, it owes nothing to the key."""
    markers = markers or [Marker(blueprint) for blueprint in record.blueprints()]
    typed = [_answers_to(marker, submission) for marker in markers]
    (decimal_mark,) = _decimal_marks(record, markers, [enrolled], [[texts] for texts in typed])
    return [
        marker.read(variant, texts, decimal_mark)
        for marker, variant, texts in zip(markers, enrolled.variants, typed, strict=True)
    ]


def _answers_to(marker: Marker, submission: Submission) -> dict[str, str]:
    blueprint = marker.blueprint
    return {task.id: submission.answers.get(f"{blueprint.name}.{task.id}", "") for task in blueprint.tasks}


def _decimal_marks(
    record: Record, markers: Sequence[Marker], group: Sequence[Enrolled], typed: list[list[dict[str, str]]]
) -> list[DecimalMark | None]:
    """The assignment's decimal mark, or else what each student's answers to all the exercises show."""
    if record.decimal_mark or len(markers) == 1:
        return [record.decimal_mark] * len(group)
    return [
        decimal_mark_of(
            entry
            for marker, variant, texts in zip(markers, each.variants, own, strict=True)
            for entry in marker.entries(variant, texts)
        )
        if any("," in text for texts in own for text in texts.values())
        else None
        for each, *own in zip(group, *typed, strict=True)
    ]
