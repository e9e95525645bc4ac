"""Grade files in the form that Moodle, Canvas, Brightspace and Blackboard import."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec

from grader.course.people.identity import pair_up
from grader.course.people.roster import Kind, Student, heading_kind, read_roster_table, roster_from
from grader.errors import GraderError, suggestion
from grader.tables import Table, csv_text, fold, quoted

Warn = Callable[[str], None]

IMPORT_STEPS = {
    "moodle": "Create the grade item first, with a maximum grade of {maximum:g}: Moodle does not scale what "
    "it imports. Then Grades > Import > CSV file: map the email address (or ID number, if everyone has one) "
    "to the user, and the last column to that item. A file made from a grading worksheet goes to the "
    "assignment's 'Upload grading worksheet' instead; tick the box that allows updating newer records. "
    "It is scaled to the assignment's maximum only if the worksheet is given as --template.",
    "canvas": "Publish the assignment first. Then Grades > Import, and review the changes before saving.",
    "brightspace": "Grades > Enter Grades > Import. If the item is new, let the import create it.",
    "blackboard": "Create the column, download the gradebook and use that as the template: otherwise "
    "Blackboard adds a text column worth 0 points. Then upload this file and tick the column.",
}

# A grade column's heading in each system's export. Group 1 is the title.
_GRADE_HEADING = {
    "moodle": re.compile(r"(?:(?:Assignment|Quiz|External tool): )?(.*) \(Real\)"),
    "canvas": re.compile(r"(.*) \(\d+\)"),
    "brightspace": re.compile(r"(.*) Points Grade(?: <.*>)?"),
    "blackboard": re.compile(r"(.*?) ?(?:\[Total Pts:[^\]]*\] ?)?\|\d+"),
}
_MAXIMUM = re.compile(r"(?:MaxPoints:|Total Pts: (?:up to )?)([\d.,]+)")
_CANVAS_IGNORES = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")

# The columns by which each system finds a student.
_KEYS: dict[str, tuple[Kind, ...]] = {
    "moodle": ("email", "number", "username", "id"),
    "canvas": ("id", "number", "username", "student"),
    "brightspace": ("number", "username"),
    "blackboard": ("username",),
}


class _Column(msgspec.Struct, frozen=True):
    heading: str
    maximum: float


def refuse(problem: str) -> None:
    """The default for `warn`: with nobody to tell, a problem is an error."""
    raise GraderError(problem)


def gradebook_lms(lms: str | None, students: Sequence[Student], template: Path | str | None = None) -> str:
    """The system named, else the template's, else the one that the roster came from."""
    if not lms and template:
        lms = roster_from(read_roster_table(template)).lms
    sources = Counter(student.lms for student in students if student.lms in IMPORT_STEPS)
    chosen = fold(lms or max(sources, key=sources.__getitem__, default=""))
    if chosen not in IMPORT_STEPS:
        cause = f"There is no gradebook format {lms!r}." if lms else "The roster did not come from an LMS."
        raise GraderError(f"{cause} Choose one with --to: {', '.join(IMPORT_STEPS)}.")
    return chosen


def gradebook(
    lms: str | None,
    students: Sequence[Student],
    points: Mapping[str, float],
    max_points: float,
    title: str,
    *,
    column: str | None = None,
    template: Path | str | None = None,
    warn: Warn = refuse,
) -> bytes:
    """A CSV file of identity columns and one grade column, for just the students in `points`.

    `column` names the grade column, by its title or whole heading. `template` is a fresh export, which
    supplies that heading, its maximum and the identity columns. `warn` is told of anyone who had to be
    left out, and of grades scaled to the column's maximum.
    """
    lms = gradebook_lms(lms, students, template)
    rows = {student.id: student for student in students}
    name = column or title
    grade = _new_column(lms, name, max_points)
    worksheet = lms == "moodle" and all(s.lms == "moodle" and s.id.endswith(f" {s.lms_id}") for s in students)
    if template:
        table = read_roster_table(template)
        export = roster_from(table)
        if export.lms != lms:
            raise GraderError(f"{template}: is not a gradebook export from {lms}. Download one from there.")
        rows = pair_up(students, export.students)
        worksheet = lms == "moodle" and bool(export.students[0].lms_id)
        if found := _exported_column(table, lms, None if worksheet else name, max_points):
            grade = found
        else:
            titles = [match[1] for match in map(_GRADE_HEADING[lms].fullmatch, table.header) if match]
            (refuse if column else warn)(
                f"{template}: has no grade column {quoted(name)}.{suggestion(name, titles)}"
                f" Create it and export again, or name one of: {', '.join(map(quoted, titles)) or '(none)'}."
            )
    elif worksheet:
        grade = _Column("Grade", max_points)
    if lms == "canvas" and _CANVAS_IGNORES.search(grade.heading):
        raise GraderError(f"Canvas ignores a column called {quoted(grade.heading)}. Name another column.")
    scale = grade.maximum / max_points if max_points else 1
    if scale != 1:
        warn(f"{quoted(grade.heading)} is out of {grade.maximum:g}, not {max_points:g}: grades were scaled.")

    graded = [student for student in students if student.id in points]
    headings = _identity_headings(lms, [rows[s.id] for s in graded if s.id in rows], worksheet)
    kinds = [heading_kind(heading) for heading in headings]
    last = {"End-of-Line Indicator": "#"} if lms == "brightspace" else {}
    if worksheet:
        last = {"Last modified (grade)": ""}  # Moodle refuses a worksheet without this column
    lines: list[list[object]] = []
    if lms == "canvas":
        lines.append(["    Points Possible", *[""] * (len(headings) - 1), grade.maximum])
    for student in graded:
        row = rows.get(student.id)
        cells = _identity_cells(row, lms, headings, kinds) if row else []
        if any(cell.strip("#") for cell, kind in zip(cells, kinds, strict=False) if kind in _KEYS[lms]):
            lines.append([*cells, round(points[student.id] * scale, 4), *last.values()])
        else:
            cause = (
                f"has no identifier that {lms} knows" if row else f"is not in {template}, or not just once"
            )
            warn(f"{quoted(student.id)} {cause}, so their grade is left out. Enter it by hand.")
    text = csv_text([*headings, grade.heading, *last], lines, quote_all=lms == "blackboard")
    return text.encode("utf-8")


def _new_column(lms: str, name: str, max_points: float) -> _Column:
    name = " ".join(name.split())
    if lms == "brightspace" and not _GRADE_HEADING[lms].fullmatch(name):
        return _Column(f"{name} Points Grade <Numeric MaxPoints:{max_points:g}>", max_points)
    stated = _MAXIMUM.search(name)
    return _Column(name, _number(stated[1] if stated else "") or max_points)


def _exported_column(table: Table, lms: str, name: str | None, max_points: float) -> _Column | None:
    """The export's column for this title. With no title, it is a Moodle worksheet's only grade column."""
    folded = list(map(fold, table.header))
    if name is None:
        if "grade" not in folded:
            raise GraderError(f"{table.name}: has no 'Grade' column. Download the worksheet in English.")
        stated = table.rows[0].cells[folded.index("maximum grade")] if "maximum grade" in folded else ""
        return _Column("Grade", _number(stated) or max_points)
    matches = {i: match for i, h in enumerate(table.header) if (match := _GRADE_HEADING[lms].fullmatch(h))}
    found = [index for index, match in matches.items() if fold(name) in (folded[index], fold(match[1]))]
    if len(found) > 1:
        choices = " and ".join(repr(table.header[index]) for index in found)
        raise GraderError(f"{table.name}: {choices} share a title. Name the column by its whole heading.")
    if not found:
        return None
    heading = table.header[found[0]]
    possible = [row.cells[found[0]] for row in table.rows[:3] if fold(row.cells[0]) == "points possible"]
    return _Column(heading, _number("".join(possible[:1] or _MAXIMUM.findall(heading)[:1])) or max_points)


def _number(text: str) -> float:
    """A maximum as an LMS prints it in any locale, or 0. Three digits after a comma are thousands."""
    found = re.fullmatch(r"([\d.,]+?)(?:[.,](\d{1,2}|\d{4,}))?", text.strip())
    return float(f"0{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else 0.0


def _identity_headings(lms: str, students: Sequence[Student], worksheet: bool) -> list[str]:
    own = {
        heading_kind(h): h for h in dict.fromkeys(h for s in students if s.lms == lms for h, _ in s.columns)
    }
    if lms == "canvas":  # the only order that it accepts
        return ["Student", "ID", *["SIS User ID"] * (not own or "number" in own), "SIS Login ID", "Section"]
    if lms == "brightspace":  # it must not be sent names
        usernames = any(student.username for student in students)
        numbers = any(student.number for student in students)
        keys = [own[kind] for kind in _KEYS[lms] if kind in own]
        return keys or ["OrgDefinedId"] * (numbers or not usernames) + ["Username"] * usernames
    if own:
        # A participant number means nothing to Moodle's gradebook, only to its worksheet.
        return [heading for kind, heading in own.items() if kind != "id" or worksheet]
    if lms == "blackboard":
        return ["Username"]
    return ["Email address"] if all(student.email for student in students) else ["ID number", "Email address"]


def _identity_cells(student: Student, lms: str, headings: list[str], kinds: list[Kind | None]) -> list[str]:
    """The export's own cells where the student came from this system, or else the nearest thing known."""
    own = dict(student.columns) if student.lms == lms else {}
    plain_id = "" if student.lms or student.id in (student.name, student.email.lower()) else student.id
    login = {"canvas": student.email, "blackboard": plain_id or student.email}.get(lms, "")
    known: dict[Kind | None, str] = {
        "student": student.name,
        "name": student.name,
        "email": student.email,
        # Canvas's ID is internal: a student number there could match somebody else.
        "id": student.lms_id if student.lms == lms else "",
        "number": student.number or plain_id,
        "username": student.username or login,
    }
    return [own.get(heading, known.get(kind, "")) for heading, kind in zip(headings, kinds, strict=True)]
