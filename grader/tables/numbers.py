"""A table's columns as numbers, whichever decimal mark they use."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from grader.errors import GraderError, suggestion
from grader.tables.reading import read_table
from grader.tables.rows import Table
from grader.tables.text import fold, quoted

DecimalMark = Literal[".", ","]


class Numbers(msgspec.Struct, frozen=True):
    """Numeric columns, their names as the file spells them, and how many rows lacked a value."""

    columns: tuple[tuple[float, ...], ...]
    names: tuple[str, ...]
    dropped: int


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
