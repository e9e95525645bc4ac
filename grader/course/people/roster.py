"""Class lists, typed by hand or exported from an LMS."""

import re
from pathlib import Path
from typing import Literal

import msgspec

from grader.errors import GraderError
from grader.tables import Row, Table, fold, quoted, read_table

# "student" holds an id in one file and a name in the next.
Kind = Literal["id", "student", "number", "username", "email", "name", "first", "last", "role", "section"]

_SPELLINGS: dict[Kind, str] = {
    "id": "id identifier userid uid",
    "student": "student students",
    "number": "studentid studentidnumber studentnumber studentno studentnr studentnum idnumber sid "
    "sisuserid sisid orgdefinedid matriculationnumber registrationnumber candidatenumber rollno rollnumber "
    "matrikelnummer idnummer númerodeid numérodidentification",
    "username": "username user login loginid sisloginid netid",
    "email": "email emailaddress mail studentemail emailadresse adressedecourriel direccióndecorreo",
    "name": "name fullname studentname displayname vollständigername nomcomplet nombrecompleto",
    "first": "firstname first givenname givennames forename vorname prénom nombre",
    "last": "lastname last surname familyname nachname nom nomdefamille apellidos",
    "role": "role roles",
    "section": "section",
}
_KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}

_STAFF = re.compile(
    r"\b(instructor|teacher|teaching|lecturer|professor|tutor|ta|reader|grader|marker|staff|assistant"
    r"|observer|designer|builder|manager|admin|administrator|test student|student ?view)"
    r"(enrollment)?\b"
)
_PARTICIPANT = re.compile(r"(?:participante?|teilnehmer/in) ?(\d+)", re.IGNORECASE)
_FOOTER = re.compile(r"(grand )?totals?\b|(count|source|notes?|generated|exported|printed)[: ]|# ")


class Student(msgspec.Struct, frozen=True, omit_defaults=True):
    """One student. Everything is text, so leading zeros survive."""

    id: str
    name: str = ""
    email: str = ""
    number: str = ""
    """The institution's student number."""
    username: str = ""
    lms: str = ""
    """Where the roster came from: moodle, canvas, brightspace, blackboard, gradescope, or empty."""
    lms_id: str = ""
    """Canvas's internal user number, or the participant number in one Moodle assignment."""
    columns: tuple[tuple[str, str], ...] = ()
    """An export's identity columns as (heading, cell), to be written back as they came."""


class Roster(msgspec.Struct, frozen=True):
    """The students in file order, and sentences on who was left out and on what to check."""

    students: tuple[Student, ...]
    left_out: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    lms: str = ""


def is_numbered(student: Student) -> bool:
    """Whether this is one of the ids that `build --students` makes, which say nothing of any person."""
    return student == Student(student.id) and bool(re.fullmatch(r"s\d{3,}", student.id))


def heading_kind(heading: str) -> Kind | None:
    """What a column says about a person, however its heading is spaced or punctuated."""
    return _KINDS.get(re.sub(r"[\W_]+", "", fold(heading).replace("#", "number")))


def read_roster_table(path: Path | str) -> Table:
    """A roster or gradebook export with all its columns."""
    return read_table(path, lambda cell: heading_kind(cell) is not None)


def read_roster(path: Path | str) -> Roster:
    """Read a class list, leaving out the staff and test students that the file shows to be such."""
    return roster_from(read_roster_table(path))


def roster_from(table: Table) -> Roster:
    """The students in a table that `read_roster_table` gave."""
    columns = _identity_columns(table)
    lms = _source(table, columns)
    seen: dict[str, Row] = {}
    students, left_out = [], []
    warnings = [f"{table.name}: sheet {quoted(title)} was not read." for title in table.unread_sheets]
    for row in table.rows:
        place = f"{table.name}:{row.line}"
        if row.fault:
            raise GraderError(f"{place}: {row.fault}.")
        cells = {kind: _clean(row.cells[index], lms) for kind, index in columns.items()}
        if cells.get("email") and "@" not in cells["email"]:
            warnings.append(f"{place}: {quoted(cells.pop('email'))} is not an email address; it is not used.")
        kept = ((table.header[index], row.cells[index].strip()) for index in sorted(columns.values()))
        student = student_from(cells, lms, tuple(kept) if lms else ())
        earlier = seen.get(student.id)
        reason = _why_not_a_student(student, cells.get("role", ""), row is table.rows[-1])
        if earlier and not reason:
            if list(map(str.strip, earlier.cells)) != list(map(str.strip, row.cells)):
                raise GraderError(
                    f"{table.name}: lines {earlier.line} and {row.line} both have the id "
                    f"{quoted(student.id)}. Delete one of them, or give each student an id of their own."
                )
            reason = f"repeats line {earlier.line}"
        if reason:
            who = student.name or student.id or "".join(row.cells).strip()
            left_out.append(f"{place}: {quoted(who)} was left out: the row {reason}.")
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
            raise GraderError(
                f"{place}: a spreadsheet has rounded the id to {student.id}. "
                "Export the roster again, or format that column as text."
            )
        seen[student.id] = row
        students.append(student)
    if not students:
        raise GraderError(f"{table.name}: lists no students. Add a row for each below the header.")
    if lms == "moodle" and "groups" in map(fold, table.header) and "role" not in columns:
        warnings.append(
            f"{table.name}: Moodle's participants list does not say who is a teacher, so everyone is "
            "included. A gradebook export or grading worksheet lists only students."
        )
    return Roster(tuple(students), tuple(left_out), tuple(warnings), lms)


def _identity_columns(table: Table) -> dict[Kind, int]:
    columns: dict[Kind, int] = {}
    for index, heading in enumerate(table.header):
        if kind := heading_kind(heading):
            columns.setdefault(kind, index)
    if not columns.keys() - {"role", "section"}:
        raise GraderError(
            f"{table.name}:{table.header_line}: no column is headed id, name or email (found "
            f"{', '.join(map(quoted, table.header[:8]))}). Add a first row such as: id,name,email"
        )
    if "student" in columns:
        index = columns.pop("student")
        spaced = sum(" " in row.cells[index].strip() for row in table.rows) * 2 > len(table.rows)
        has_name = columns.keys() & {"name", "last"}
        is_name = not has_name and (spaced or columns.keys() & {"id", "number"})
        columns.setdefault("name" if is_name else "username" if "id" in columns else "id", index)
    if "name" in columns and len(columns.keys() & {"first", "last"}) == 1:
        # "Name, Surname" or "Name, Vorname": the plain heading is the other half.
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    if "email" not in columns:
        for index in set(range(len(table.header))) - set(columns.values()):
            addresses = {row.cells[index] for row in table.rows if "@" in row.cells[index]}
            is_headed_so = addresses and fold(table.header[index]).startswith(("email", "e-mail"))
            if is_headed_so or len(addresses) == len(table.rows):
                columns.setdefault("email", index)
    return columns


def _source(table: Table, columns: dict[Kind, int]) -> str:
    headings = set(map(fold, table.header))
    if "id" in headings and headings & {"sis login id", "sis user id"}:
        return "canvas"
    if {"student", "id", "section"} <= headings and any(
        fold(row.cells[0]) == "points possible" for row in table.rows[:3]
    ):
        return "canvas"
    if headings & {"orgdefinedid", "end-of-line indicator"}:
        return "brightspace"
    if "username" in headings and (
        headings & {"last access", "availability"} or any(re.search(r"\|\d+$", h) for h in headings)
    ):
        return "blackboard"
    if {"sid", "email"} <= headings and headings & {"role", "total score", "submission id"}:
        return "gradescope"
    if "id" in columns:
        first = table.rows[0].cells[columns["id"]].strip() if table.rows else ""
        return "moodle" if _PARTICIPANT.fullmatch(first) and len(headings) > 3 else ""
    moodle_only = {"groups", "institution", "last downloaded from this course"}
    return "moodle" if "email address" in headings and headings & moodle_only else ""


def _clean(cell: str, lms: str) -> str:
    text = " ".join(cell.split())
    if text.startswith('="') and text.endswith('"'):  # how some exports keep Excel off leading zeros
        return text[2:-1]
    return text.removeprefix("#") if lms == "brightspace" else text


def student_from(cells: dict[Kind, str], lms: str, columns: tuple[tuple[str, str], ...]) -> Student:
    """The student whom one row's identity cells describe."""
    given, email = cells.get("id", ""), cells.get("email", "")
    number, username = cells.get("number", ""), cells.get("username", "")
    name = cells.get("name") or f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    lms_id = given if lms == "canvas" else ""
    if lms == "moodle" and (participant := _PARTICIPANT.fullmatch(given)):
        lms_id = participant[1]
    # The first choice is the column that all of that system's exports share.
    choices = {
        "moodle": (email.lower(), number, username, given),
        "gradescope": (email.lower(), number),
        "blackboard": (username, number),
        "canvas": (given, number, username),
    }.get(lms, (given, number, username, email.lower(), name))
    return Student(next(filter(None, choices), ""), name, email, number, username, lms, lms_id, columns)


def _why_not_a_student(student: Student, role: str, is_last: bool) -> str:
    if fold(student.name) == "points possible":
        return "is not a person"
    if not student.id:
        return "has no id or email"
    roles = [each.strip() for each in fold(role).split(",")]
    if "student" not in roles and any(map(_STAFF.search, roles)):
        return f"has the role {quoted(role)}"
    if student.lms == "canvas" and not student.number:
        named_so = fold(student.name) in {"student, test", "test student"}
        if named_so or re.fullmatch(r"[0-9a-f]{40}", student.username):
            return "is Canvas's test student"
    if student.username.endswith("_previewuser"):
        return "is Blackboard's preview account"
    if is_last and not student.email and _FOOTER.match(fold(student.id)):
        return "is a footer"
    return ""
