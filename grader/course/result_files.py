"""The files under results/."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from grader.course.decisions import Decisions, key_of
from grader.course.documents import Documents
from grader.course.folder import FEEDBACK, NEW_FEEDBACK, RESULT_FILES, Change, Folder
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat
from grader.course.record import Record
from grader.course.remembered_marks import current_results, remember
from grader.course.report.summary import Report, class_report, report_page
from grader.course.results import Result, ToReview, mark_student, plain_reason
from grader.course.workers import for_each_group
from grader.marking.marks import Mark
from grader.tables import csv_text

# The digests of the tables as they were last written.
WRITTEN = ".written"
TABLES = tuple(name for name in RESULT_FILES if name.endswith(".csv"))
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
    folder: Folder,
    change: Change,
    record: Record,
    decisions: Decisions,
    progress: Progress = silent,
    *,
    student: str | None = None,
) -> None:
    """Bring the results up to date. There are feedback pages only if there were before.

    If nobody's marks have changed, or just this `student`'s, the other pages are left as they are.
    """
    stored = folder.submissions()
    record = as_sat(record, stored.received)
    results = current_results(folder, record, stored.received, decisions, progress)
    marks, own = (
        marks_table(record, results, stored.blank),
        [each for each in results if each.student.id == student],
    )
    _write_summaries(folder, change, record, results, marks)
    pages = {page.stem for page in (folder.path / FEEDBACK).glob("*.html")}
    is_complete = pages | {each.enrolled.folder for each in own} == {each.enrolled.folder for each in results}
    if pages and is_complete and _others_are_unchanged(folder, marks, own):
        _write_pages(change, FEEDBACK, record, own, progress)
    else:
        _write_pages(change, NEW_FEEDBACK, record, results if pages else (), progress)


def _others_are_unchanged(folder: Folder, marks: str, own: Sequence[Result]) -> bool:
    """They can change unasked, when grader has been upgraded since the class was marked."""
    path = folder.path / RESULT_FILES[0]
    old, new = (
        set(table.removeprefix(BOM_UTF8).splitlines())
        for table in (path.read_bytes() if path.exists() else b"", marks.encode())
    )
    return all(row.startswith(tuple(f"{each.student.id},".encode() for each in own)) for row in old ^ new)


def write_results(
    folder: Folder,
    change: Change,
    record: Record,
    results: Sequence[Result],
    listed_blank: Iterable[str] = (),
    *,
    feedback: bool = True,
    progress: Progress = silent,
) -> Report:
    """Replace everything under results/, and give the report that was written."""
    report = _write_summaries(folder, change, record, results, marks_table(record, results, listed_blank))
    _write_pages(change, NEW_FEEDBACK, record, results if feedback else (), progress)
    remember(change, record, results)
    return report


def edited_tables(folder: Folder) -> dict[str, bytes]:
    """The tables of results that somebody has changed by hand."""
    if not folder.has(WRITTEN):
        return {}
    written = (folder.path / WRITTEN).read_bytes()
    tables = {name: (folder.path / name).read_bytes() for name in TABLES if folder.has(name)}
    return {name: table for name, table in tables.items() if sha256(table).digest() not in written}


def _write_summaries(
    folder: Folder, change: Change, record: Record, results: Sequence[Result], marks: str
) -> Report:
    report = class_report(record, results)
    contents = (
        marks,
        grades_table(record, results),
        review_table(report.review),
        report_page(record, report),
    )
    for name, content in zip(RESULT_FILES, contents, strict=True):
        change.write(name, content)
    change.write(WRITTEN, b"".join(sha256(content.encode()).digest() for content in contents))
    for name, table in edited_tables(folder).items():
        change.write(name.replace(".", f"-edited-{sha256(table).hexdigest()[:8]}."), table, durable=True)
    return report


def _write_pages(
    change: Change, place: str, record: Record, results: Sequence[Result], progress: Progress
) -> None:
    # Even an empty folder replaces the old one, whose pages would show old marks.
    change.path(f"{place}/")
    if not results:
        return
    documents = Documents(record)

    def write(group: Sequence[Result]) -> None:
        for pack, result in zip(documents.packs([each.enrolled for each in group]), group, strict=True):
            change.write(f"{place}/{pack.enrolled.folder}.html", documents.feedback(pack, result))

    for_each_group(write, results, "Writing feedback", progress)
