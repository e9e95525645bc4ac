"""The attempts in Moodle's download of responses and in Canvas's student analysis.

Both translate their headings, so columns are known by their content and order where possible.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from grader.course.people.roster import Kind, Student, heading_kind, student_from
from grader.errors import GraderError
from grader.tables import Row, Table, fold

# What `variant_line` in the exports puts at the start of a question.
_VARIANT = re.compile(r"\bvariant\s+([a-z2-7]{8})\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\D+ (\d+)")
_FIRST_GAP = re.compile(r"[^\W\d][^:;\d]{0,20}1 ?:(?= |$)")
_MOMENT = re.compile(r"(?=.*\d{4})(?=.*\d[:.]\d\d\b)")
_CANVAS_QUESTION = re.compile(r"\d+: ")
_LETTERED = re.compile(r"([A-Z])\. ")
_MOODLE_DOWNLOAD = (
    "In the quiz, open Results > Responses, tick 'question text' and 'response', and download again."
)


class Reply(NamedTuple):
    """One question of an attempt. `code` is empty if the question is not one of ours."""

    code: str
    text: str


class Attempt(NamedTuple):
    row: Row
    person: Student
    time: str
    is_finished: bool
    replies: list[Reply]


class Download(NamedTuple):
    attempts: list[Attempt]
    """From the oldest to the newest, as far as their order in the file shows."""
    gaps: Callable[[str, list[bool]], list[str] | None]
    """Splits a reply, given whether each gap is a choice. None if it does not have that many gaps."""


def _code(question: str) -> str:
    found = _VARIANT.search(question[:200])
    return found[1].upper() if found else ""


def _option(text: str) -> str:
    """An option's letter. Without one, its text with the maths written as we write it."""
    lettered = _LETTERED.match(text)
    return lettered[1] if lettered else re.sub(r"\\[()]", "$", text)


def _any(table: Table, column: int, test: Callable[[str], object]) -> bool:
    return any(test(row.cells[column]) for row in table.rows)


def moodle_download(table: Table) -> Download | None:
    """None if the table is of another kind."""
    header = list(map(fold, table.header))
    status = _status_column(table, header)
    if not status:
        return None
    by_question = defaultdict(list)
    for column in range(status + 1, len(header)):
        if numbered := _NUMBERED.fullmatch(header[column]):
            by_question[numbered[1]].append(column)
    groups = list(by_question.values())
    if not any(_any(table, group[0], _code) for group in groups):
        _refuse_without_codes(table, header, groups)
        return None
    # Beside the question there may be only the right answer, which must not be marked as the student's.
    if not all(len(group) == 3 or header[group[-1]].startswith("response ") for group in groups):
        raise GraderError(
            f"{table.name}: has no column that is surely the students' responses. {_MOODLE_DOWNLOAD} "
            "In a language other than English, tick 'right answer' too."
        )
    completed = header.index("completed") if "completed" in header else status + 2
    attempts = [
        Attempt(
            row,
            _moodle_person(table, row, status),
            row.cells[completed],
            row.cells[completed].strip() not in ("", "-"),
            [Reply(_code(row.cells[group[0]]), row.cells[group[1]].strip()) for group in groups],
        )
        for row in table.rows
    ]
    return Download(attempts, _moodle_gaps)


def _status_column(table: Table, header: list[str]) -> int:
    """The first column after those that name the student, or 0. The start and end times follow it."""
    for column in range(2, len(header) - 1):
        is_before_times = column + 3 < len(header) and _any(table, column + 1, _MOMENT.match)
        if header[column] in ("state", "status") or is_before_times:
            return column
    return 0


def _refuse_without_codes(table: Table, header: list[str], groups: list[list[int]]) -> None:
    """Raise if this is a quiz's download all the same."""
    if any(heading.startswith("q. 1 /") for heading in header):
        raise GraderError(f"{table.name}: is Moodle's report of grades, with no answers. {_MOODLE_DOWNLOAD}")
    is_cloze = any(_any(table, column, _FIRST_GAP.match) for group in groups for column in group)
    if is_cloze or "response 1" in header:
        if "question 1" in header:
            raise GraderError(
                f"{table.name}: no attempt has a question that starts 'Variant' and a code. "
                "Give the download of a quiz made from `grader export`, once students have taken it."
            )
        raise GraderError(
            f"{table.name}: lacks the question text, which shows each student's variant. {_MOODLE_DOWNLOAD}"
        )


def _moodle_person(table: Table, row: Row, status: int) -> Student:
    # Moodle guarantees the two names, in this order. The site chooses the rest.
    kinds: dict[Kind, int] = (
        {"last": 0, "first": 1}
        if not heading_kind(table.header[0]) or not heading_kind(table.header[1])
        else {}
    )
    for column in range(len(kinds), status):
        kind = heading_kind(table.header[column]) or ("email" if "@" in row.cells[column] else None)
        if kind:
            kinds.setdefault(kind, column)
    english = {"last": "Last name", "first": "First name", "email": "Email address"}
    cells = {kind: row.cells[column].strip() for kind, column in kinds.items()}
    columns = tuple((english.get(kind, table.header[column]), cells[kind]) for kind, column in kinds.items())
    return student_from(cells, "moodle", columns)


def _moodle_gaps(reply: str, choices: list[bool]) -> list[str] | None:
    """`part 1: 2.5; part 2: B. Text`. An option may hold a semicolon, and `part` is translated."""
    if reply in ("", "-"):
        return [""] * len(choices)
    if not (first := _FIRST_GAP.match(reply)):
        return None
    texts, rest = [], reply[first.end() :]
    for number, is_choice in enumerate(choices, 1):
        text, label, rest = rest.partition("; " + first[0].replace("1", str(number + 1)))
        if bool(label) != (number < len(choices)):
            return None
        texts.append(_option(text.strip()) if is_choice else text.strip())
    return texts


def canvas_download(table: Table) -> Download | None:
    """None if the table is of another kind."""
    header = list(map(fold, table.header))
    if {"itemid", "itemtype"} <= set(header):
        raise GraderError(
            f"{table.name}: is a report from Canvas's New Quizzes, which cannot be read. "
            "Import the quiz as a Classic quiz, and download its Student Analysis."
        )
    questions = {at: _code(text) for at, text in enumerate(table.header[:-1]) if _CANVAS_QUESTION.match(text)}
    if not any(questions.values()):
        if questions and "n correct" in header:
            raise GraderError(
                f"{table.name}: no question starts 'Variant' and a code. "
                "Give the Student Analysis of a quiz made from `grader export`."
            )
        return None
    leading = range(2, min(questions))
    named = {header[column]: column for column in leading}
    submitted = next((column for column in reversed(leading) if _any(table, column, _MOMENT.match)), None)
    attempts = [
        Attempt(
            row,
            _canvas_person(row, named),
            row.cells[submitted] if submitted else "",
            True,
            # A question that was drawn and left blank still has its points.
            [
                Reply(code, row.cells[at])
                for at, code in questions.items()
                if row.cells[at] or row.cells[at + 1]
            ],
        )
        for row in reversed(table.rows)
    ]
    return Download(attempts, _canvas_gaps)


def _canvas_person(row: Row, named: dict[str, int]) -> Student:
    name, lms_id = (cell.strip() for cell in row.cells[:2])
    number, section = (row.cells[named[key]].strip() if key in named else "" for key in ("sis_id", "section"))
    columns = (("Student", name), ("ID", lms_id), ("SIS User ID", number), ("Section", section))
    return student_from({"name": name, "id": lms_id, "number": number}, "canvas", columns)


def _canvas_gaps(reply: str, choices: list[bool]) -> list[str] | None:
    """Blanks are joined by commas, and a typed comma has a backslash before it.

    An empty blank keeps its place, unless all are empty.
    """
    if len(choices) == 1:
        return [_option(reply.strip()) if choices[0] else reply.replace(r"\,", ",").strip()]
    texts = [text.replace(r"\,", ",").strip() for text in re.split(r"(?<!\\),", reply)]
    if not any(texts):
        return [""] * len(choices)
    return texts if len(texts) == len(choices) else None
