"""Tables of answers: a spreadsheet, or a Google or Microsoft Forms download."""

import re

from grader.course.answers.forms import PartIndex, repeated
from grader.course.answers.intake import Entry, Intake, first_named
from grader.course.answers.times import read_time, read_times
from grader.course.people.identity import Match, Matcher
from grader.course.people.roster import Kind, heading_kind
from grader.errors import GraderError
from grader.tables import Row, Table, fold, parse_table, quoted

# In order of preference.
_TIME_HEADINGS = (
    "completion time",
    "timestamp",
    "submitted",
    "submitted at",
    "submission time",
    "completed",
    "start time",
    "date",
    "time",
)
_SERVICE_COLUMN = re.compile(
    r"(points|feedback) - .*|.* \[(score|feedback)\]|(total )?(score|points)|quiz feedback"
    r"|(last modified|grade posted) time"
)
_LABELLED_ANSWER = re.compile(r"[\w.-]+\s*[=:]\s*[-−+.(\[<]*\d")
_BRACKETED = re.compile(r"\s[(\[]([^()\[\]]+)[)\]]")
# Labels such as "n" or "prediction" turn up in any sentence, and "b1" or "se_b1" do not.
_UNLIKE_A_WORD = re.compile(r"\b[a-z]+[\d_]\w*(?=[\s?:.]*$)", re.IGNORECASE)
# As in "standard error of b1" or "interpret b1".
_ASKS_SOMETHING_ELSE = re.compile(
    r"\b(of|for|from|using|with|about|interpret|explain|how|why)\b", re.IGNORECASE
)
_ASKS_WHO = re.compile(r"(?:\d+[.)] )?(?:(?:what is|what's|enter|please enter|type) )?(?:your )?([^(:?]*)")


def answer_table(data: bytes, name: str, parts: PartIndex) -> Table:
    """A file's content as a table, found by its headings for students and parts."""

    def is_heading(cell: str) -> bool:
        cell = cell[:300]
        names_part = parts.in_title(cell) or _mentioned(cell, parts)
        return bool(_who_kind(cell) or (names_part and not _LABELLED_ANSWER.match(cell)))

    return parse_table(data, name, is_heading)


def _mentioned(heading: str, parts: PartIndex) -> list[str]:
    """The parts in a title that does not start with a label: "Slope (b1)" or "What is the slope b1?"."""
    if parts.in_title(heading):
        return []
    bracketed = [key for label in _BRACKETED.findall(heading) for key in parts.named(label)]
    if bracketed or _ASKS_SOMETHING_ELSE.search(heading):
        return bracketed
    return [key for label in _UNLIKE_A_WORD.findall(heading) for key in parts.named(label)]


def _who_kind(heading: str) -> Kind | None:
    question = _ASKS_WHO.match(fold(heading))
    return heading_kind(question[1]) if question else None


def column_for_each_part(table: Table, intake: Intake) -> list[Entry] | None:
    """The layout with a row for each submission and a column for each part."""
    parts = _part_columns(table, intake.parts)
    if not parts:
        return None
    others = [index for index in range(len(table.header)) if index not in parts]
    clocks = _time_columns(table, others)
    who = _who_columns(table, [index for index in others if index not in clocks], clocks)
    if not who:
        return None
    _report_columns(table, intake, parts, [index for index in others if index not in clocks])
    times = read_times([row.cells[clocks[0]] if clocks else "" for row in table.rows])
    entries = []
    for row, time in zip(table.rows, times, strict=True):
        source = f"{table.name}:{row.line}"
        if row.fault:
            start = quoted(row.cells[who[0][0]].strip())
            intake.problems.append(f"{source}: the row of {start} was not marked: it {row.fault}.")
            continue
        answers = dict.fromkeys(intake.parts.keys, "")
        for index, key in parts.items():
            cell, earlier = row.cells[index], answers[key]
            if earlier and not fold(cell):
                continue
            if earlier and fold(earlier) not in ("", fold(cell)):
                intake.problems.append(f"{source}: {repeated(intake.parts.labels[key], earlier, cell)}")
            answers[key] = cell
        claims = _claims(row, who, intake.matcher)
        if is_blank(answers):
            student = first_named(claims)
        else:
            student = intake.identify(claims, source)
            if student and row.short:
                intake.problems.append(
                    f"{source}: has fewer cells than headings; the last ones were taken as blank. "
                    "Check that each answer is in its own column."
                )
        entries.append(Entry(student, answers, source, time))
    return entries


def is_blank(answers: dict[str, str]) -> bool:
    """Whether nothing visible was typed for any part."""
    return not any(map(fold, answers.values()))


def _part_columns(table: Table, parts: PartIndex) -> dict[int, str]:
    """Each part's columns. A bare label outranks a title that starts with it, and that a mention."""
    columns: dict[int, str] = {}
    for find in (parts.named, parts.in_title, lambda heading: _mentioned(heading, parts)):
        taken = set(columns.values())
        for index, heading in enumerate(table.header):
            is_service = _SERVICE_COLUMN.fullmatch(fold(heading)) and not parts.named(heading)
            keys = [] if index in columns or is_service else find(heading)
            if len(keys) == 1 and keys[0] not in taken:
                columns[index] = keys[0]
    return dict(sorted(columns.items()))


def _time_columns(table: Table, candidates: list[int]) -> list[int]:
    """The columns of times, best first. In another language, the leading ones are known by content."""
    headed = [i for heading in _TIME_HEADINGS for i in candidates if fold(table.header[i]) == heading]
    return headed + [
        index for index in candidates[2::-1] if index not in headed and _holds_times(table, index)
    ]


def _holds_times(table: Table, index: int) -> bool:
    cell = "".join(table.rows[0].cells[index : index + 1]) if table.rows else ""
    return ":" in cell and bool(read_time(cell) or read_time(cell, day_first=True))


def _who_columns(table: Table, candidates: list[int], clocks: list[int]) -> list[tuple[int, Kind]]:
    """The columns that name the student, most trusted first."""
    kinds = {index: kind for index in candidates if (kind := _who_kind(table.header[index]))}
    order: list[Kind] = ["student", "id", "number", "username", "email", "name", "first", "last"]
    start_and_end = _holds_times(table, 1) and _holds_times(table, 2)
    if kinds.get(0) == "id" and (start_and_end or fold(table.header[1]) in ("start time", "completion time")):
        del kinds[0]  # Microsoft's ID counts the rows
    if {0, 1} & set(clocks) and 0 not in kinds:
        # A forms service records who was signed in, whereas an id is typed.
        order = ["email", "username", "student", "id", "number", "name", "first", "last"]
    return [(index, kind) for kind in order for index in kinds if kinds[index] == kind]


def _report_columns(table: Table, intake: Intake, parts: dict[int, str], others: list[int]) -> None:
    place = f"{table.name}:{table.header_line}"
    report = intake.problems.append
    for index in others:
        heading = table.header[index]
        if _who_kind(heading) or _SERVICE_COLUMN.fullmatch(fold(heading)):
            continue
        if len(keys := intake.parts.in_title(heading)) == 1:
            report(f"{place}: column {quoted(heading)} was not read, as another is headed {keys[0]}.")
        elif heading:
            report(f"{place}: column {quoted(heading)} {intake.parts.complaint(heading)}")
        elif index and any(row.cells[index].strip() for row in table.rows):  # the first is R's row names
            report(f"{place}: column {index + 1} has no heading, so it was not read.")
    for index, key in parts.items():
        if not intake.parts.in_title(table.header[index]):
            report(f"{place}: column {quoted(table.header[index])} was read as {key}.")
    if absent := [label for key, label in intake.parts.labels.items() if key not in parts.values()]:
        report(f"{place}: there is no column for {', '.join(absent)}, so those answers are blank.")
    for title in table.unread_sheets:
        report(f"{table.name}: sheet {quoted(title)} was not read. Save it as a file of its own.")


def _claims(row: Row, who: list[tuple[int, Kind]], matcher: Matcher) -> list[tuple[str, Match]]:
    cells = [(kind, text) for index, kind in who if (text := row.cells[index].strip())]
    claims = [
        (text, matcher.find_number(text) if kind == "number" else matcher.find(text))
        for kind, text in cells
        if kind not in ("name", "first", "last") and (kind, text) != ("email", "anonymous")
    ]
    unknown_id = any("@" not in text and not match.candidates for text, match in claims)
    halves = " ".join(text for kind, text in cells if kind in ("first", "last"))
    for name in filter(None, [*(text for kind, text in cells if kind == "name"), halves]):
        match = matcher.find(name)
        namesake = match.student
        # Somebody from another class may share a name: an id that the roster contradicts rules it out.
        if unknown_id and namesake and (namesake.number or "@" not in namesake.id != namesake.name):
            match = Match()
        claims.append((name, match))
    return claims


def unusable_table(table: Table, parts: PartIndex) -> GraderError:
    """Why no layout could read a table."""
    found = ", ".join(map(quoted, table.header[:12]))
    lacking = "names the student" if _part_columns(table, parts) else "is headed by a part"
    wanted = ",".join(["student", *parts.labels.values()])
    return GraderError(
        f"{table.name}:{table.header_line}: no column {lacking} (found {found}). "
        f"The header should be: {wanted}"
    )
