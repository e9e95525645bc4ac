"""A table as text, and how large it may be."""

import msgspec

MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000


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


def cell_text(value: object) -> str:
    """A value as a spreadsheet shows it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return float.__repr__(value).removesuffix(".0")
    # An error cell, such as #DIV/0!, keeps its text in `value`.
    return "" if value is None else str(getattr(value, "value", value))
