"""Finds x and y in text pasted from a spreadsheet, R or a textbook."""

import re

from msgspec import structs

from grader.errors import GraderError
from grader.tables import DecimalMark, Numbers, Row, Table, fold, numbers_in, parse_table

NAME = "Your data"
MAX_CHARACTERS, MAX_ROWS = 60_000, 1_000

_STARTS_AS_A_NUMBER = re.compile(r"[-+−–£$€]?[.,]?\d")
# As in "x: 1 2 3", "x = 1, 2, 3" and R's "x <- c(1, 2, 3)".
_LISTED = re.compile(r"([^\W\d][^:=<\t]{0,80})(?::|=|<-)(?: *c?[(\[{])?([^)\]}]*)[)\]}]?")
# As in "(1, 2), (3, 5)".
_POINT = re.compile(r"\(([^()\n]{1,80})\)")
_ADVICE_FOR_FILES = re.compile(r", or (save the file as XLSX|NA if it is missing|leave the cell empty)")
_HEADING = "column\u2063"


def read_pasted(text: str, decimal_mark: DecimalMark | None = None) -> Numbers:
    """Two columns or two rows, x first, with or without names and row numbers."""
    if len(text) > MAX_CHARACTERS:
        raise GraderError(f"{NAME}: is over the limit of {MAX_CHARACTERS:,} characters. Paste only x and y.")
    rows, delimiter = _cells(text)
    if len(rows) == 2 and max(len(row.cells) for row in rows) > 2:
        rows = _transposed(rows)
    if len(rows) > MAX_ROWS + 1:
        raise GraderError(f"{NAME}: is over the limit of {MAX_ROWS:,} rows. Use `grader solve` for more.")
    names = ["x", "y"]
    if rows and not any(_STARTS_AS_A_NUMBER.match(cell) for cell in rows[0].cells):
        heading = rows.pop(0).cells
        if 2 <= len(heading) <= max((len(row.cells) for row in rows), default=0):
            names = heading[-2:]
    if all(len(row.cells) == 3 and row.cells[0] == str(place) for place, row in enumerate(rows, 1)):
        rows = [structs.replace(row, cells=row.cells[1:]) for row in rows]
    for row in rows:
        if len(row.cells) != 2:
            raise GraderError(
                f"{NAME}, line {row.line}: has {len(row.cells)} value{'s' * (len(row.cells) != 1)}, not 2. "
                "Give one x and one y on each line, or all the x on one line and all the y on the next."
            )
    names = [name[:40].strip() for name in names]
    if not all(names) or fold(names[0]) == fold(names[1]):
        names = ["x", "y"]
    table = Table(NAME, tuple(names), 1, rows, delimiter)
    order = table.header[::-1] if list(map(fold, names)) == ["y", "x"] else table.header
    try:
        return numbers_in(table, order, decimal_mark)
    except GraderError as error:
        message = re.sub(rf"^{NAME}:(\d+)", rf"{NAME}, line \1", str(error))
        raise GraderError(_ADVICE_FOR_FILES.sub("", message)) from error


def _cells(text: str) -> tuple[list[Row], str]:
    """A paste need not have the headings by which the reader of tables finds its delimiter, so add some."""
    if not _POINT.sub("", text).strip(",; \t\r\n"):
        text = "\n".join(_POINT.findall(text))
    lines = [line.strip(" \xa0\ufeff") for line in text.splitlines()]
    labels = {}
    for at, line in enumerate(lines):
        if listed := _LISTED.fullmatch(line):
            labels[at + 1], lines[at] = [listed[1].strip()], listed[2].strip()
    body = "\n".join(line for line in lines if re.search(r"\d", line))
    delimiter = next((each for each in "\t;" if each in body), "")
    if not delimiter and not re.search(r",\s| ,", body) and re.search(r"\d[^\S\n]+[-+−–.]?\d", body):
        delimiter, lines = "\t", ["\t".join(line.split()) for line in lines]
    delimiter = delimiter or ","
    width = max((line.count(delimiter) for line in lines), default=0) + 2
    if width > MAX_ROWS + 3 or width * len(lines) > MAX_CHARACTERS:
        raise GraderError(f"{NAME}: has too many values. Paste only x and y, at most {MAX_ROWS:,} of each.")
    heading = delimiter.join([_HEADING] * width)
    table = parse_table("\n".join([heading, *lines]).encode(), NAME, _HEADING.__eq__)
    # Empty cells at the right edge are padding, unless other rows fill them.
    used = [at for at in range(width) if any(row.cells[at].strip() for row in table.rows)]
    rows = []
    for row in table.rows:
        cells = [row.cells[at].strip() for at in used]
        while len(cells) > 2 and not cells[-1]:
            cells.pop()
        rows.append(Row(row.line - 1, labels.get(row.line - 1, []) + cells, row.fault))
    return rows, delimiter


def _transposed(rows: list[Row]) -> list[Row]:
    def split(row: Row) -> tuple[str, list[str]]:
        start = next((at for at, cell in enumerate(row.cells) if _STARTS_AS_A_NUMBER.match(cell)), 0)
        return " ".join(row.cells[:start]), row.cells[start:]

    (x_name, x), (y_name, y) = map(split, rows)
    if len(x) != len(y):
        raise GraderError(f"{NAME}: has {len(x)} values of x and {len(y)} of y. Give one y for each x.")
    return [Row(rows[0].line, list(pair)) for pair in [(x_name, y_name), *zip(x, y, strict=True)]]
