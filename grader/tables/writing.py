"""CSV files that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from types import SimpleNamespace

from grader.tables.rows import cell_text

_FORMULA = re.compile(r"[\s']*[=+\-@]")
_PLAIN_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
_PLAIN_NUMBERS = re.compile(rf"{_PLAIN_NUMBER}(?:;{_PLAIN_NUMBER})*")


def _written(value: object) -> str:
    if not isinstance(value, str):
        return cell_text(value)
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
