"""A class's marks, and the files that report them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.course.answer_files import Submission
from grader.course.documents import Documents
from grader.course.folder import Change
from grader.course.progress import Progress, in_groups, silent
from grader.course.record import Enrolled, Record
from grader.marking.marker import Marker
from grader.marking.marks import Mark
from grader.marking.reading import DecimalMark, Reading, decimal_mark_of
from grader.tables import csv_text


@dataclass(frozen=True)
class Result:
    """One student's marks, an exercise at a time."""

    enrolled: Enrolled
    submission: Submission
    by_exercise: tuple[Sequence[Mark], ...]

    @property
    def marks(self) -> list[Mark]:
        return [mark for marks in self.by_exercise for mark in marks]

    @cached_property
    def points(self) -> float:
        return round(sum(mark.points for mark in self.marks), 9)


def newest(received: Iterable[Submission]) -> dict[str, Submission]:
    """The submission that counts for each student: the last received, unless it is dated before another."""
    counting: dict[str, Submission] = {}
    for submission in received:
        earlier = counting.get(submission.student)
        is_stale = (
            earlier
            and earlier.timestamp
            and submission.timestamp
            and submission.timestamp < earlier.timestamp
        )
        if not is_stale:
            counting[submission.student] = submission
    return counting


def mark_class(record: Record, received: Iterable[Submission], progress: Progress = silent) -> list[Result]:
    """Results for the students who submitted, in roster order."""
    counting = newest(received)
    markers = [Marker(blueprint) for blueprint in record.blueprints()]
    results: list[Result] = []
    for group in in_groups(
        [each for each in record.students if each.student.id in counting], "Marking", progress, 2000
    ):
        submissions = [counting[each.student.id] for each in group]
        typed = [[_answers_to(marker, submission) for submission in submissions] for marker in markers]
        marks = [
            marker.mark(
                [each.variants[place] for each in group],
                typed[place],
                _decimal_marks(record, markers, group, typed),
            )
            for place, marker in enumerate(markers)
        ]
        results += map(Result, group, submissions, zip(*marks, strict=True))
    return results


def read_submission(record: Record, enrolled: Enrolled, submission: Submission) -> list[list[Reading]]:
    """How marking will read each answer, an exercise at a time. Unlike a mark, it owes nothing to the key."""
    markers = [Marker(blueprint) for blueprint in record.blueprints()]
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
    record: Record, markers: list[Marker], group: Sequence[Enrolled], typed: list[list[dict[str, str]]]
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


def marks_table(results: Iterable[Result]) -> str:
    header = [
        "student",
        "exercise",
        "part",
        "typed",
        "read_as",
        "verdict",
        "mistake",
        "points",
        "max_points",
        "reason",
    ]
    rows = (
        (
            result.enrolled.student.id,
            mark.exercise,
            mark.part,
            mark.typed,
            mark.read_as,
            mark.verdict,
            ";".join(mark.mistakes),
            round(mark.points, 9),
            round(mark.max_points, 9),
            mark.reason,
        )
        for result in results
        for mark in result.marks
    )
    return csv_text(header, rows)


def grades_table(record: Record, results: Iterable[Result]) -> str:
    """Every student. One who submitted nothing has no points, which is not 0."""
    points, most = {result.enrolled.student.id: result.points for result in results}, record.max_points
    rows = (
        (
            student.id,
            student.name,
            points.get(student.id, ""),
            most,
            "marked" if student.id in points else "no submission",
        )
        for student in (each.student for each in record.students)
    )
    return csv_text(["student", "name", "points", "max_points", "status"], rows)


def write_results(
    change: Change,
    record: Record,
    results: Sequence[Result],
    *,
    feedback: bool = True,
    progress: Progress = silent,
) -> None:
    change.write("results/marks.csv", marks_table(results))
    change.write("results/grades.csv", grades_table(record, results))
    # Even an empty folder replaces the old one, whose pages would show old marks.
    change.path("results/feedback/")
    documents = Documents(record)
    for group in in_groups(results if feedback else (), "Writing feedback", progress):
        for pack, result in zip(documents.packs([result.enrolled for result in group]), group, strict=True):
            change.write(
                f"results/feedback/{pack.enrolled.folder}.html",
                documents.feedback(pack, result.by_exercise, result.points),
            )
