"""Finds the table in a file: its separator or sheet, its header, and the rows that cannot be trusted."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

import msgspec

from grader.errors import GraderError
from grader.tables.files import MAX_BYTES, decode, over_limit, read_bytes
from grader.tables.rows import MAX_CELLS, MAX_ROWS, Row, Table
from grader.tables.workbooks import visible_sheets

MAX_TITLE_ROWS = 50

IsHeading = Callable[[str], bool]


def read_table(path: Path | str, is_heading: IsHeading) -> Table:
    """Read a table. Its header is the early row with the most cells that `is_heading` accepts."""
    return parse_table(read_bytes(path), str(path), is_heading)


def parse_table(data: bytes, name: str, is_heading: IsHeading) -> Table:
    """`read_table` for content in memory. The content decides the format, not the file's name."""
    if len(data) > MAX_BYTES:
        raise over_limit(name, MAX_BYTES, "bytes")
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise GraderError(f"{name}: is an old, locked or non-table document. Save it as XLSX or CSV.")
    if data.startswith(b"PK\x03\x04"):
        sheets = visible_sheets(data, name)
        ranks = {title: _find_header(rows, is_heading)[0] for title, rows in sheets.items()}
        best = max(ranks, key=ranks.__getitem__, default="")
        others = tuple(title for title, rank in ranks.items() if rank[0] and title != best)
        table = _table(name, sheets.get(best, []), "", is_heading)
        return msgspec.structs.replace(table, unread_sheets=others)

    text = decode(data, name)
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise over_limit(name, MAX_ROWS, "rows")
    if sum(map(text.count, ",;\t")) > MAX_CELLS:
        raise over_limit(name, MAX_CELLS, "cells")
    lines = io.StringIO(text, newline="").readlines()
    if lines and re.fullmatch(r'"?sep=."?[,;\s]*', lines[0], re.IGNORECASE):
        lines[0] = ""
    if text.startswith("```"):  # pasted from a chat or a Markdown page
        lines = ["" if line.startswith("```") else line for line in lines]
    # A space may separate a quoted cell from its delimiter; otherwise spaces are kept as typed.
    spaced = bool(re.search(r'[,;\t] +"', text)) or text.startswith(' "')
    # `csv.Sniffer` is misled by titles and decimal commas; the headings are better evidence.
    delimiter = max(",;\t", key=lambda d: _find_header(_records(lines, d, spaced, name), is_heading)[0])
    return _table(name, list(_records(lines, delimiter, spaced, name)), delimiter, is_heading)


def _records(lines: list[str], delimiter: str, spaced: bool, name: str) -> Iterator[Row]:
    """Non-empty records. A quotation mark that is never closed spoils only its own line."""
    csv.field_size_limit(MAX_BYTES)
    start = reread = 0
    while start < len(lines):
        offset = start
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=spaced)
        for cells in reader:
            end = offset + reader.line_num
            if (end > start + 1 or end == len(lines)) and not _well_quoted(lines[start:end], delimiter):
                reread += end - start
                if reread > 10 * len(lines) + 10_000:
                    raise GraderError(f'{name}:{start + 1}: many " marks are never closed. Save it as CSV.')
                fault = 'has a " that is never closed. Remove it'
                yield Row(start + 1, lines[start].replace('"', "").split(delimiter), fault)
                start += 1
                break
            if "".join(cells).strip():
                yield Row(start + 1, cells)
            start = end


def _well_quoted(lines: list[str], delimiter: str) -> bool:
    tidy = (re.sub('" +', '"', line) for line in lines)
    try:
        list(csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _find_header(rows: Iterable[Row], is_heading: IsHeading) -> tuple[tuple[int, int], int]:
    """The best row's rank and index. With no known heading, it is the first of the widest rows."""
    best, where = (0, 0), 0
    for index, row in enumerate(islice(rows, MAX_TITLE_ROWS + 1)):
        filled = [cell for cell in map(str.strip, row.cells) if cell]
        known = sum(map(is_heading, filled))
        rank = (known, min(len(filled), 2) if known else len(filled))
        if rank > best:
            best, where = rank, index
    return best, where


_GUARDED = re.compile(r"'[\s']*[=+\-@]")


def _table(name: str, records: list[Row], delimiter: str, is_heading: IsHeading) -> Table:
    if not records:
        raise GraderError(f"{name}: is empty. It needs a header row and rows below it.")
    top = _find_header(records, is_heading)[1]
    heading, body = records[top], [row for row in records[top + 1 :] if row.cells != records[top].cells]
    width = len(heading.cells)
    named = max((index + 1 for index, cell in enumerate(heading.cells) if cell.strip()), default=0)
    if width * len(body) > MAX_CELLS:
        raise over_limit(name, MAX_CELLS, "cells")
    all_padded = len(body) > 2 and len({len(row.cells) for row in body}) == 1
    rows = []
    for row in body:
        cells, fault = row.cells, row.fault
        if width == 1 and delimiter and "".join(cells[1:]).strip():
            cells = [delimiter.join(cells)]
        elif len(cells) > named and delimiter:
            # Even an empty cell too many may come from a split number: "0,22," for 0,22 and a blank.
            suspect = "".join(cells[named:]).strip() or (len(cells) > width and not all_padded)
            if "".join(cells[width:]).strip() or (suspect and _splits_number(cells, delimiter)):
                fault = (
                    f"has more cells than the {named} headings. "
                    f'Put quotes around any cell that holds {delimiter!r}, as in "0,22" or "1.2;3.4"'
                )
        cells = [cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell for cell in cells[:width]]
        rows.append(Row(row.line, cells + [""] * (width - len(cells)), fault, len(cells) < named))
    header = tuple((cell[1:] if _GUARDED.match(cell) else cell).strip() for cell in heading.cells)
    return Table(name, header, heading.line, rows, delimiter)


def _splits_number(cells: list[str], delimiter: str) -> bool:
    ends_and_starts = ((a.strip()[-1:], b.strip().lstrip("-−")[:1]) for a, b in pairwise(cells))
    return delimiter != "\t" and any(end.isdigit() and start.isdigit() for end, start in ends_and_starts)
