"""Reads what students type. So far only plain spellings; the full grammar follows."""

import re
from collections.abc import Iterable
from decimal import Decimal

from grader.marking.reading.box import Box, DecimalMark, Reading

__all__ = ["Box", "DecimalMark", "Reading", "decimal_mark_of", "read"]

_N = r"([+-]?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][+-]?[0-9]{1,2})?)"
_FORMS = {
    "number": re.compile(_N),
    "probability": re.compile(rf"<? ?{_N}"),
    "interval": re.compile(rf"[(\[]?{_N} ?[,;] ?{_N}[)\]]?"),
    "equation": re.compile(rf"y ?= ?{_N} ?\+? ?{_N} ?x"),
}


def read(text: str, box: Box, decimal_mark: DecimalMark | None = None) -> Reading:
    """Read one typed answer."""
    text = text.strip()
    if not text:
        return Reading("blank")
    if box.kind == "choice":
        for position, option in enumerate(box.options, 1):
            if text in (option, chr(64 + position), chr(96 + position)):
                return Reading("value", (Decimal(position),), letter=chr(64 + position))
    elif match := _FORMS[box.kind].fullmatch(text.replace("- ", "-")):
        return Reading("value", tuple(map(Decimal, match.groups())), bound=text.startswith("<"))
    return Reading("unreadable", reason="This could not be read; type just the answer.")


def decimal_mark_of(answers: Iterable[tuple[str, Box]]) -> DecimalMark | None:
    """The mark that one student's answers unambiguously show."""
    return "." if any("." in text and read(text, box).values for text, box in answers) else None
