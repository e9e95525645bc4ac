"""The sheets of an XLSX workbook, measured before they are loaded."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence

from grader.errors import GraderError
from grader.tables.files import MAX_EXPANDED_BYTES, ZIP_ERRORS, over_limit, read_member, require_modest_zip
from grader.tables.rows import MAX_CELLS, MAX_ROWS, Row, cell_text

# A program may save a formula without its result. That is what was typed, not an empty cell.
_UNCALCULATED = re.compile(rb'<c (r="\w+")[^<>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
# Cells that hold only formatting close themselves, and are not loaded.
_PLACE = re.compile(rb"""\sr=["']([A-Za-z]{1,3})(\d{1,9})["'][^<>/]*>""")
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?:\s(?!r=)[^\s<>]*)*(?<!/)>")
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr=["'](\d{1,9}))?""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_USE = re.compile(rb"""\st=["']s["'](?:[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<|[^<>/]*>)""")


def visible_sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(_checked_copy(zipfile.ZipFile(io.BytesIO(data)), name))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                grid: Sequence[Sequence[object]] = sheet.to_python(False, preserve_errors=True)
                rows = (Row(line, [cell_text(cell) for cell in row]) for line, row in enumerate(grid, 1))
                sheets[about.name] = [row for row in rows if "".join(row.cells).strip()]
    except (CalamineError, *ZIP_ERRORS):
        raise GraderError(f"{name}: is not a readable XLSX workbook. Save it as XLSX or CSV.") from None
    return sheets


def _checked_copy(archive: zipfile.ZipFile, name: str) -> io.BytesIO:
    """A tiny file could exhaust memory: sheets load as rectangles, and shared text once for each use."""
    require_modest_zip(name, archive.infolist())
    if "xl/workbook.xml" not in archive.namelist():
        raise zipfile.BadZipFile
    cells, lengths, uses = 0, [0], Counter[bytes]()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
        for member in archive.infolist():
            xml = read_member(archive, member)
            if member.filename.lower().endswith("sharedstrings.xml"):
                lengths = list(map(len, _SHARED_TEXT.split(xml)[1:])) or lengths
            uses.update(_SHARED_USE.findall(xml))
            height, width = _extent(xml)
            cells += height * width
            if height > MAX_ROWS:
                raise over_limit(name, MAX_ROWS, "rows")
            if cells > MAX_CELLS:
                raise over_limit(name, MAX_CELLS, "cells")
            copy.writestr(member.filename, _UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', xml))
    longest = max(lengths)
    shared = (
        times * (lengths[int(index)] if index and int(index) < len(lengths) else longest)
        for index, times in uses.items()
    )
    if sum(shared) > MAX_EXPANDED_BYTES:
        raise over_limit(name, MAX_EXPANDED_BYTES, "bytes of text in its cells")
    buffer.seek(0)
    return buffer


def _extent(xml: bytes) -> tuple[int, int]:
    """The most rows and columns that a sheet can fill."""
    places = _PLACE.findall(xml)
    height = max(map(int, {row for _, row in places}), default=0)
    letters = max({column for column, _ in places}, key=lambda c: (len(c), c.upper()), default=b"").upper()
    width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    if _UNPLACED_CELL.search(xml):  # such a cell, or row, follows the one before it
        pieces = _ROW.split(xml)
        numbers, rows = pieces[1::2], pieces[::2]
        height = max([height, *map(int, filter(None, numbers))]) + numbers.count(None)
        width += max(len(_CELL.findall(row)) for row in rows)
    return height, width
