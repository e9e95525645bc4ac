"""Takes in answers and marks the class."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from grader.course.answers.collecting import TABLE_LAYOUTS, read_answers
from grader.course.answers.intake import Layout
from grader.course.answers.quiz_downloads import QuizLayout
from grader.course.decisions import Decisions
from grader.course.folder import RECORD, SUBMISSIONS, Folder
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat, guests
from grader.course.record import Record, Submissions
from grader.course.report.summary import Report
from grader.course.result_files import write_results
from grader.course.results import Result, mark_class, newest
from grader.course.submission import Submission
from grader.errors import GraderError
from grader.tables import DecimalMark, quoted


@dataclass(frozen=True)
class Graded:
    """What `grade` did."""

    folder: Path
    record: Record
    results: Sequence[Result]
    """One for each student who has submitted, in this run or an earlier one."""
    problems: tuple[str, ...]
    """Whatever in the given files was not used, or needs a look."""
    report: Report
    has_feedback: bool


def grade(
    folder: Path | str,
    answers: Path | str | Iterable[Path | str] = (),
    *,
    decimal_mark: DecimalMark | None = None,
    feedback: bool = True,
    progress: Progress = silent,
) -> Graded:
    """Store the answers in these tables, forms, folders or zips, and write the results for the whole class.

    A table may be Moodle's download of a quiz's responses, or Canvas's student analysis.
    A student's newest submission replaces their earlier one whole; students absent from the files keep
    theirs. `decimal_mark` settles answers such as `3,266`, and is remembered. Without `feedback`, no
    pages for students are written.
    """
    paths = [answers] if isinstance(answers, str | Path) else list(answers)
    with Folder.open(folder) as opened:
        record, stored, decisions = opened.record(), opened.submissions(), opened.decisions()
        problems: list[str] = []
        if paths:
            students = [*(each.student for each in record.students), *guests(record, stored.received)]
            folders = {each.student.id: each.folder for each in record.students}
            layouts: list[Layout] = [QuizLayout(record, stored.received), *TABLE_LAYOUTS]
            collected = read_answers(paths, students, record.parts, folders, layouts)
            problems += collected.problems
            received = _with_new(stored.received, collected.submissions, problems)
            problems += _lapsed(decisions, stored.received, received)
            stored = Submissions(
                received=received, blank=tuple(sorted({*stored.blank, *collected.unanswered}))
            )
        elif not opened.is_graded():
            raise GraderError(
                f"{folder}: has no answers yet. Name a table of answers, or a folder or zip of forms."
            )
        with opened.change() as change:
            if decimal_mark not in (None, record.decimal_mark):
                record = structs.replace(record, decimal_mark=decimal_mark)
                change.store(RECORD, record)
            change.store(SUBMISSIONS, stored)
            record = as_sat(record, stored.received)
            results = mark_class(record, stored.received, decisions, progress)
            report = write_results(
                opened, change, record, results, stored.blank, feedback=feedback, progress=progress
            )
    return Graded(Path(folder), record, results, tuple(problems), report, feedback)


def _lapsed(decisions: Decisions, before: Sequence[Submission], after: Sequence[Submission]) -> Iterator[str]:
    """A sentence for each override that a new answer has just set aside."""
    earlier, current = newest(before), newest(after)
    for student, overrides in decisions.standing.items():
        for part, override in overrides.items():
            was, typed = (
                each[student].answers[part] if student in each else "" for each in (earlier, current)
            )
            if override.covers(was) and not override.covers(typed):
                yield (
                    f"{quoted(student)} has changed {part} from {quoted(was)} to {quoted(typed)}, so your "
                    "override no longer applies and the new answer was marked automatically."
                )


def _with_new(
    stored: Sequence[Submission], given: Sequence[Submission], problems: list[str]
) -> tuple[Submission, ...]:
    """The record of submissions with `given` added. Reading the same file again adds nothing."""

    def content(submission: Submission) -> tuple[object, ...]:
        return (
            submission.student,
            submission.timestamp,
            *submission.answers.items(),
            *submission.variants.values(),
        )

    def file_of(submission: Submission) -> str:
        return os.path.abspath(submission.source.rpartition(":")[0])  # noqa: PTH100 - a Path for each is slow

    seen, last_given = set(map(content, stored)), {each.student: each for each in given}
    read_before, read_now = (
        {(file_of(each), content(each)) for each in own} for own in (stored, given if stored else ())
    )
    received = [
        *stored,
        *(each for each in given if content(each) not in seen and each is not last_given[each.student]),
    ]
    counting = newest(received)
    for student, submission in last_given.items():
        current = counting.get(student)
        if current and newest([current, submission])[student] is current:
            problems.append(
                f"{submission.source}: {student}'s later submission from {current.source} still counts."
            )
            if content(submission) in seen:
                continue
        elif current and content(submission) in seen and content(submission) != content(current):
            is_old_file = (file_of(submission), content(submission)) in read_before
            is_compared = (file_of(current), content(current)) in read_now
            if is_old_file and file_of(submission) != file_of(current) and not is_compared:
                problems.append(
                    f"{submission.source}: was read before, so {student}'s later submission from "
                    f"{current.source} still counts. To go back, grade a copy of this file under a new name."
                )
                continue
            problems.append(
                f"{submission.source}: {student}'s earlier answers count again, in place of those from "
                f"{current.source}."
            )
        if not current or content(current) != content(submission):
            received.append(submission)
    return tuple(received)
