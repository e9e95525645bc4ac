"""The files under results/."""

from collections.abc import Iterable, Iterator, Sequence

from grader.course.decisions import Decisions, key_of
from grader.course.documents import Documents
from grader.course.folder import FEEDBACK, RESULT_FILES, Change, Folder
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat
from grader.course.record import Record
from grader.course.report import Report, class_report, report_page
from grader.course.results import Result, ToReview, mark_class, mark_student, plain_reason
from grader.course.workers import for_each_group
from grader.marking.marks import Mark
from grader.tables import csv_text

MARK_COLUMNS = (
    "student",
    "exercise",
    "part",
    "typed",
    "read_as",
    "verdict",
    "mistake",
    "points",
    "max_points",
)


def marks_table(record: Record, results: Iterable[Result], listed_blank: Iterable[str] = ()) -> str:
    """A row for each part, for students who submitted and those who were listed with no answers."""
    by_student, blank = {result.student.id: result for result in results}, set(listed_blank)
    unanswered = mark_student(record, record.students[0]).marks if blank else []

    def row(student: str, mark: Mark, result: Result | None) -> tuple[object, ...]:
        changed: tuple[object, ...] = ("", "", "")
        if record.dropped and key_of(mark) in record.dropped:
            changed = ("dropped", "", "")
        elif result and result.adjusted and (adjusted := result.adjusted.get(key_of(mark))):
            reason = adjusted.override.reason if adjusted.override else ""
            changed = (adjusted.kind, round(adjusted.automatic, 9), reason)
        return (
            student,
            mark.exercise,
            mark.part,
            mark.typed,
            mark.read_as,
            mark.verdict,
            ";".join(mark.mistakes),
            round(mark.points, 9),
            round(mark.max_points, 9),
            plain_reason(mark.reason),
            *changed,
        )

    def rows() -> Iterator[tuple[object, ...]]:
        for student in (each.student.id for each in record.students):
            result = by_student.get(student)
            for mark in result.marks if result else unanswered if student in blank else ():
                yield row(student, mark, result)

    return csv_text([*MARK_COLUMNS, "reason", "change", "automatic_points", "override_reason"], rows())


def grades_table(record: Record, results: Iterable[Result]) -> str:
    """Every student. One who submitted nothing has no points, which is not 0."""
    by_student, most = {result.student.id: result for result in results}, record.max_points
    rows = (
        (student.id, student.name, result.points, most, "marked", result.top_up or "")
        if (result := by_student.get(student.id))
        else (student.id, student.name, "", most, "no submission", "")
        for student in (each.student for each in record.students)
    )
    return csv_text(["student", "name", "points", "max_points", "status", "top_up"], rows)


def review_table(review: Iterable[ToReview]) -> str:
    rows = (
        (
            each.student.id,
            each.student.name,
            each.mark.exercise,
            each.mark.part,
            each.mark.typed,
            each.answer,
            round(each.mark.max_points, 9),
            plain_reason(each.mark.reason),
        )
        for each in review
    )
    return csv_text(["student", "name", "exercise", "part", "typed", "answer", "max_points", "reason"], rows)


def rewrite_results(
    folder: Folder, change: Change, record: Record, decisions: Decisions, progress: Progress = silent
) -> None:
    """Mark the stored submissions again. There are feedback pages only if there were before."""
    stored = folder.submissions()
    record = as_sat(record, stored.received)
    results = mark_class(record, stored.received, decisions, progress)
    write_results(change, record, results, stored.blank, feedback=folder.has_feedback(), progress=progress)


def write_results(
    change: Change,
    record: Record,
    results: Sequence[Result],
    listed_blank: Iterable[str] = (),
    *,
    feedback: bool = True,
    progress: Progress = silent,
) -> Report:
    """Replace everything under results/, and give the report that was written."""
    report = class_report(record, results)
    marks, grades, review, page = RESULT_FILES
    change.write(marks, marks_table(record, results, listed_blank))
    change.write(grades, grades_table(record, results))
    change.write(review, review_table(report.review))
    change.write(page, report_page(record, report))
    # Even an empty folder replaces the old one, whose pages would show old marks.
    change.path(f"{FEEDBACK}/")
    if feedback:
        documents = Documents(record)

        def write_pages(group: Sequence[Result]) -> None:
            for pack, result in zip(documents.packs([each.enrolled for each in group]), group, strict=True):
                change.write(f"{FEEDBACK}/{pack.enrolled.folder}.html", documents.feedback(pack, result))

        for_each_group(write_pages, results, "Writing feedback", progress)
    return report
