"""The one reader and writer of users' tables: CSV, TSV and XLSX."""

import csv
import difflib
import io
import math
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Literal

import msgspec

from grader.errors import GraderError

MAX_BYTES = 200_000_000
MAX_EXPANDED_BYTES = 500_000_000
MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000
MAX_TITLE_ROWS = 50

# What a damaged, encrypted or oddly compressed zip file raises.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

DecimalMark = Literal[".", ","]
IsHeading = Callable[[str], bool]


class Row(msgspec.Struct, frozen=True):
    """One cell for each heading, as typed. With a `fault`, cells may be under the wrong heading."""

    line: int
    cells: list[str]
    fault: str = ""
    short: bool = False


class Table(msgspec.Struct, frozen=True):
    """The rows below a header, without the empty ones. `delimiter` is empty for a workbook."""

    name: str
    header: tuple[str, ...]
    header_line: int
    rows: list[Row]
    delimiter: str
    unread_sheets: tuple[str, ...] = ()


class Numbers(msgspec.Struct, frozen=True):
    """Numeric columns, their names as the file spells them, and how many rows lacked a value."""

    columns: tuple[tuple[float, ...], ...]
    names: tuple[str, ...]
    dropped: int


def read_bytes(path: Path | str) -> bytes:
    """A file's content, within the size limit."""
    try:
        with Path(path).open("rb") as file:
            # Pipes report no size, hence the bounded read too.
            too_large = Path(path).stat().st_size > MAX_BYTES
            data = b"" if too_large else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise GraderError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if too_large or len(data) > MAX_BYTES:
        raise over_limit(str(path), MAX_BYTES, "bytes")
    return data


def decode(data: bytes, name: str) -> str:
    """UTF-16, UTF-8 or Windows-1252 bytes as text."""
    import charset_normalizer

    # The library's own ranking is by tidiness, which takes a UTF-8 "−5.1" for Windows-1252.
    preference = ["utf_16", "utf_8", "cp1252"]
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=preference, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise GraderError(f"{name}: is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    return str(min(matches, key=lambda match: preference.index(match.encoding))).lstrip("\ufeff")


def fold(text: str) -> str:
    """Text without the differences that people do not see or mean: case, spacing, invisible marks."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]", "", text))
    return " ".join(text.casefold().split())


def suggestion(word: str, choices: Iterable[str], cutoff: float = 0.5) -> str:
    """A sentence offering the closest choice, with a space before it, or nothing."""
    spelled = {fold(choice): choice for choice in choices}
    close = difflib.get_close_matches(fold(word)[:100], spelled, n=1, cutoff=cutoff)
    return f" Did you mean {quoted(spelled[close[0]])}?" if close else ""


def quoted(text: str) -> str:
    """Someone's text, short and printable enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def printable(text: str) -> str:
    """Someone's text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A zipped file, unpacked no further than the size that it states. Raises one of `ZIP_ERRORS`."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("only Deflate can be stopped part-way")
    with archive.open(member) as file:
        return file.read(member.file_size)


def over_limit(name: str, limit: int, unit: str) -> GraderError:
    """The refusal of a file that is too large."""
    return GraderError(f"{name}: is over the limit of {limit:,} {unit}. Split it or remove what is unneeded.")


def read_table(path: Path | str, is_heading: IsHeading) -> Table:
    """Read a table. Its header is the early row with the most cells that `is_heading` accepts."""
    return parse_table(read_bytes(path), str(path), is_heading)


def parse_table(data: bytes, name: str, is_heading: IsHeading) -> Table:
    """`read_table` for content in memory. The content decides the format, not the file's name."""
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise GraderError(f"{name}: is an old, locked or non-table document. Save it as XLSX or CSV.")
    if data.startswith(b"PK\x03\x04"):
        sheets = _sheets(data, name)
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


def _sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(_checked_copy(zipfile.ZipFile(io.BytesIO(data)), name))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                grid: Sequence[Sequence[object]] = sheet.to_python(False, preserve_errors=True)
                rows = (Row(line, [_cell_text(cell) for cell in row]) for line, row in enumerate(grid, 1))
                sheets[about.name] = [row for row in rows if "".join(row.cells).strip()]
    except (CalamineError, *ZIP_ERRORS):
        raise GraderError(f"{name}: is not a readable XLSX workbook. Save it as XLSX or CSV.") from None
    return sheets


# A program may save a formula without its result. That is what was typed, not an empty cell.
_UNCALCULATED = re.compile(rb'<c (r="\w+")[^<>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')


def _checked_copy(archive: zipfile.ZipFile, name: str) -> io.BytesIO:
    """Sheets are loaded as full rectangles, so one far-off cell in a tiny file could exhaust memory."""
    if sum(member.file_size for member in archive.infolist()) > MAX_EXPANDED_BYTES:
        raise over_limit(name, MAX_EXPANDED_BYTES, "bytes when unpacked")
    if "xl/workbook.xml" not in archive.namelist():
        raise zipfile.BadZipFile
    cells = 0
    copy = zipfile.ZipFile(buffer := io.BytesIO(), "w")
    for member in archive.infolist():
        xml = read_member(archive, member)
        # Cells that hold only formatting close themselves, and are not loaded.
        places = re.findall(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>""", xml)
        height = max(map(int, {row for _, row in places}), default=0)
        letters = max({column for column, _ in places}, key=lambda c: (len(c), c), default=b"")
        cells += height * sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
        if height > MAX_ROWS:
            raise over_limit(name, MAX_ROWS, "rows")
        if cells > MAX_CELLS:
            raise over_limit(name, MAX_CELLS, "cells")
        copy.writestr(member.filename, _UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', xml))
    copy.close()
    buffer.seek(0)
    return buffer


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return float.__repr__(value).removesuffix(".0")
    # An error cell, such as #DIV/0!, keeps its text in `value`.
    return "" if value is None else str(getattr(value, "value", value))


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


_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", ".", "-", "--", "–", "—", "?"}
_SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "mean", "average"}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


def read_numbers(
    path: Path | str,
    columns: Sequence[str],
    decimal_mark: DecimalMark | None = None,
    *,
    keep_missing: bool = False,
) -> Numbers:
    """The named columns as finite numbers. A row that lacks one is dropped, or kept with a NaN."""
    wanted = {fold(column) for column in columns}
    table = read_table(path, lambda cell: fold(cell) in wanted)
    return numbers_in(table, columns, decimal_mark, keep_missing=keep_missing)


def numbers_in(
    table: Table,
    columns: Sequence[str],
    decimal_mark: DecimalMark | None = None,
    *,
    keep_missing: bool = False,
) -> Numbers:
    """`read_numbers` for a table that is already read."""
    indexes = [_column_index(table, column) for column in columns]
    for row in table.rows:
        if row.fault:
            raise GraderError(f"{table.name}:{row.line}: {row.fault}.")
    for row in table.rows[-1:]:
        if any(fold(cell).rstrip(":") in _SUMMARY_ROWS for cell in row.cells[:2]):
            raise GraderError(f"{table.name}:{row.line}: is a total or mean, not data. Delete that row.")
    values = [_column_values(table, index, decimal_mark) for index in indexes]
    complete = [row for row in zip(*values, strict=True) if keep_missing or not any(map(math.isnan, row))]
    return Numbers(
        tuple(tuple(row[position] for row in complete) for position in range(len(indexes))),
        tuple(table.header[index] for index in indexes),
        len(table.rows) - len(complete),
    )


def _column_index(table: Table, column: str) -> int:
    found = [index for index, cell in enumerate(table.header) if cell == column] or [
        index for index, cell in enumerate(table.header) if fold(cell) == fold(column)
    ]
    place = f"{table.name}:{table.header_line}"
    if len(found) > 1:
        raise GraderError(f"{place}: {len(found)} columns are named {column!r}. Rename all but one.")
    if not found:
        names = [cell for cell in table.header if cell][:50]
        raise GraderError(
            f"{place}: no column is named {column!r}.{suggestion(column, names)} "
            f"The columns are {', '.join(map(quoted, names))}."
        )
    return found[0]


def _column_texts(table: Table, index: int) -> list[str]:
    signs = str.maketrans("−–－．，", "---.,")
    return [fold(row.cells[index]).translate(signs) for row in table.rows]


def _proven_marks(texts: list[str]) -> list[str]:
    """The decimal mark of each value that can be read in only one way."""
    readings = ([mark for mark in ".," if _NUMBER[mark].fullmatch(text)] for text in texts)
    return [marks[0] for marks in readings if len(marks) == 1]


def _decimal_mark(table: Table, index: int, texts: list[str]) -> str:
    """The column's own evidence decides; for values such as 1,234 the rest of the file does."""
    if proven := _proven_marks(texts):
        return proven[0]
    unclear = (i for i, text in enumerate(texts) if _NUMBER["."].fullmatch(text) and {".", ","} & set(text))
    if (first := next(unclear, None)) is None:
        return "."
    sign, other = ".," if "." in texts[first] else ",."
    usual = "," if table.delimiter == ";" else "."
    seen = {mark for i in range(len(table.header)) for mark in _proven_marks(_column_texts(table, i))}
    if seen == {sign} or (sign == usual and (seen != {other} or not table.delimiter)):
        return sign
    if seen == {other} and (other == usual or table.delimiter == "\t"):
        return other
    raise GraderError(
        f"{table.name}:{table.rows[first].line}: {quoted(texts[first])} in column {table.header[index]!r} "
        f"may be {texts[first].replace(',', '.')} or {texts[first].replace(sign, '')}. "
        "State the decimal mark, or save the file as XLSX."
    )


def _column_values(table: Table, index: int, decimal_mark: DecimalMark | None) -> list[float]:
    """A column's numbers, with NaN for a missing one."""
    texts = _column_texts(table, index)
    mark = decimal_mark or _decimal_mark(table, index, texts)
    other = "," if mark == "." else "."
    plain = str.maketrans(mark, ".", other + " '’")
    values = []
    for row, text in zip(table.rows, texts, strict=True):
        value = float(text.translate(plain)) if _NUMBER[mark].fullmatch(text) else math.nan
        if not math.isfinite(value) and text not in _MISSING:
            if math.isinf(value) or text.lstrip("+-") in {"inf", "infinity", "∞"}:
                cause = "is not finite. Correct it, or leave the cell empty"
            elif _NUMBER[other].fullmatch(text):
                cause = f"does not fit the decimal mark {mark!r}. Use one decimal mark in the column"
            else:
                cause = "is not a number. Write a plain number, or NA if it is missing"
            cell = f"{quoted(row.cells[index].strip())} in column {table.header[index]!r}"
            raise GraderError(f"{table.name}:{row.line}: {cell} {cause}.")
        values.append(value)
    return values


_FORMULA = re.compile(r"[\s']*[=+\-@]")
_PLAIN_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
_PLAIN_NUMBERS = re.compile(rf"{_PLAIN_NUMBER}(?:;{_PLAIN_NUMBER})*")


def _written(value: object) -> str:
    if not isinstance(value, str):
        return _cell_text(value)
    return "'" + value if _FORMULA.match(value) and not _PLAIN_NUMBERS.fullmatch(value) else value


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]], *, quote_all: bool = False) -> str:
    """A CSV file in which text stays text in a spreadsheet. Write it as UTF-8, with line ends untouched.

    It starts with a byte-order mark only where Excel needs one, that is, when it is not all ASCII.
    """
    lines: list[str] = []
    # Ending records with CR LF makes the writer quote a cell that holds either character.
    sink = SimpleNamespace(write=lines.append)
    writer = csv.writer(sink, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerow(map(_written, header))
    writer.writerows(map(_written, row) for row in rows)
    text = "".join(line[:-2] + "\n" for line in lines)
    return text if text.isascii() else "\ufeff" + text
