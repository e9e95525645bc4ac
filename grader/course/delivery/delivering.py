"""Writes the files that take an assignment's sheets, feedback and grades to an LMS or a mail merge."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from grader.course.delivery import gradebooks, handout
from grader.course.folder import FEEDBACK, Folder
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat
from grader.course.record import Enrolled
from grader.course.remembered_marks import current_results
from grader.course.result_files import edited_tables
from grader.course.results import to_review
from grader.errors import GraderError, did_you_mean
from grader.tables import read_bytes

Material = Literal["sheets", "feedback"]
MATERIALS = get_args(Material)


@dataclass(frozen=True)
class Delivered:
    """What `write_gradebook` or `write_handout` wrote."""

    path: Path
    absent: int
    """How many students are left out because they have no submission."""
    steps: str
    """What to do with the file."""
    warnings: tuple[str, ...]


def write_gradebook(
    folder: Path | str,
    out: Path | str,
    *,
    to: str | None = None,
    column: str | None = None,
    template: Path | str | None = None,
    progress: Progress = silent,
) -> Delivered:
    """Write the grades as a CSV file for moodle, canvas, brightspace or blackboard to import.

    `to` defaults to where the template or the roster came from, and `column` to the assignment's title.
    `template` is a fresh export from the LMS, which supplies the column's exact heading and its maximum.
    """
    _require_new_file(out, template, (".csv",))
    warnings: list[str] = []
    with Folder.open(folder) as opened:
        received = opened.submissions().received
        record = as_sat(opened.record(), received)
        students = [each.student for each in record.students]
        lms = gradebooks.gradebook_lms(to, students, template)
        results = current_results(opened, record, received, opened.decisions(), progress)
        if not results:
            raise GraderError(f"{folder}: has no marks yet. Run `grader grade` first.")
        content = gradebooks.gradebook(
            lms,
            students,
            {result.student.id: result.points for result in results},
            record.max_points,
            record.title,
            column=column,
            template=template,
            warn=warnings.append,
        )
        _save(opened, Path(out), content)
        warnings += (
            f"{opened.path / name} was edited, and its edits do not count. Set marks with `grader override`."
            for name in edited_tables(opened)
        )
    if unread := len(to_review(record, results)):
        warnings.append(
            f"Unreadable answers that have no mark from you count as 0 here. "
            f"{Path(folder, 'results', 'review.csv')} lists {unread:,}."
        )
    steps = gradebooks.IMPORT_STEPS[lms].format(maximum=record.max_points)
    return Delivered(Path(out), len(students) - len(results), steps, tuple(warnings))


def write_handout(
    folder: Path | str, material: Material, out: Path | str, *, worksheet: Path | str | None = None
) -> Delivered:
    """Address each student's own sheets or feedback to them.

    An `out` that ends in .zip is for Moodle's feedback files, and needs the assignment's grading
    `worksheet` unless that was the roster. One that ends in .csv is a table for a mail merge.
    """
    if material not in MATERIALS:
        raise GraderError(f"'{material}' cannot be handed out. {did_you_mean(material, MATERIALS)}")
    is_zip = _require_new_file(out, worksheet, (".zip", ".csv")) == ".zip"
    if worksheet and not is_zip:
        raise GraderError(f"{out}: a mail merge needs no worksheet. For Moodle, end the name in .zip.")
    warnings: list[str] = []
    with Folder.open(folder) as opened:
        record, received = opened.record(), opened.submissions().received
        if material == "feedback":
            if not opened.has_feedback():
                raise GraderError(
                    f"{folder}: has no feedback pages. Mark the class first, without --no-feedback."
                )
            record = as_sat(record, received)
        record = record.without_removed(received)
        own_files = _sheets if material == "sheets" else _feedback
        files = {each.student.id: own_files(opened.path, each) for each in record.students}
        students = [each.student for each in record.students]
        if is_zip:
            content = handout.moodle_feedback_zip(worksheet, students, files, warn=warnings.append)
        else:
            content = handout.mail_merge_table(students, files, warn=warnings.append).encode()
        _save(opened, Path(out), content)
    steps = handout.MOODLE_STEPS if is_zip else handout.MAIL_MERGE_STEPS
    return Delivered(Path(out), sum(not own for own in files.values()), steps, tuple(warnings))


def _require_new_file(out: Path | str, source: Path | str | None, suffixes: tuple[str, ...]) -> str:
    """The suffix of `out`, which must be one of these."""
    if (suffix := Path(out).suffix.lower()) not in suffixes:
        raise GraderError(f"{out}: the name must end in {' or '.join(suffixes)}.")
    if source and Path(source).resolve() == Path(out).resolve():
        raise GraderError(f"{out}: is the file from the LMS, and would be overwritten. Choose another name.")
    return suffix


def _save(folder: Folder, out: Path, content: bytes) -> None:
    """Only an earlier copy is replaced. Anything else of that name may be a roster or the class's answers."""
    with folder.output(out) as file:
        if out.exists() and _kind(read_bytes(out)) not in (b"", _kind(content)):
            raise GraderError(
                f"{out}: holds something else, which would be overwritten. Choose another name, or delete it."
            )
        file.write(content)


def _kind(content: bytes) -> bytes:
    """The comment on one of our zips, or else the first line."""
    if content.endswith(handout.ZIP_COMMENT):
        return handout.ZIP_COMMENT
    return content.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0]


def _sheets(folder: Path, enrolled: Enrolled) -> list[Path]:
    """By name, so that nothing else that has strayed into a student's folder goes out."""
    own = folder / "students" / enrolled.folder
    files = [
        own / "sheet.html",
        own / "answers.txt",
        *(own / f"{each.exercise}.csv" for each in enrolled.variants),
    ]
    if missing := [path for path in files if not path.exists()]:
        raise GraderError(f"{missing[0]}: is missing. Run `grader build` on this folder to make it again.")
    return [*files, *filter(Path.exists, [own / "sheet.pdf"])]


def _feedback(folder: Path, enrolled: Enrolled) -> list[Path]:
    return list(filter(Path.exists, [folder / FEEDBACK / f"{enrolled.folder}.html"]))
