"""Takes a typed answer through the three steps, and settles the decimal mark."""

import re
from collections.abc import Iterable
from decimal import Decimal

from grader.marking.reading.box import Box, DecimalMark, Reading, Refusal, unreadable
from grader.marking.reading.choice import read_choice
from grader.marking.reading.equation import read_equation
from grader.marking.reading.interval import is_template, read_interval
from grader.marking.reading.normalise import normalise
from grader.marking.reading.number import read_number, read_probability
from grader.marking.reading.numerals import Numerals
from grader.marking.reading.tokens import Tokens, count, tokenise

MAX_LENGTH = 400

_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?(?:[eE][+-]?[0-9]{1,2})?")
_BLANK = Reading("blank")
_PARSERS = {
    "number": read_number,
    "probability": read_probability,
    "interval": read_interval,
    "equation": read_equation,
}
_NOT_FINITE = frozenset(["inf", "infinity", "nan"])


def read(text: str, box: Box, decimal_mark: DecimalMark | None = None) -> Reading:
    """Read one typed answer. `decimal_mark` settles only a numeral such as `3,266`."""
    if box.kind in ("number", "probability") and _PLAIN.fullmatch(text):
        value = Decimal(text)
        if box.kind == "number" or value <= 1:
            return Reading("value", (value or value.copy_abs(),))
    return _read(text, box, decimal_mark)[0]


def decimal_mark_of(answers: Iterable[tuple[str, Box]]) -> DecimalMark | None:
    """The mark that one student's answers unambiguously show; None if they show neither, or both."""
    shown: set[DecimalMark] = set()
    for text, box in answers:
        if "," in text or "." not in shown or not text.isascii():
            shown |= _read(text, box, None)[1]
    return shown.pop() if len(shown) == 1 else None


def _read(text: str, box: Box, mark: DecimalMark | None) -> tuple[Reading, set[DecimalMark]]:
    """The reading, and the decimal marks that it shows."""
    text = text.strip()
    try:
        limit = MAX_LENGTH + max(map(len, box.options), default=0)
        if len(text) > limit:
            raise unreadable(f"This is longer than {limit} characters; type just the answer.")
        if box.kind == "choice":
            return read_choice(text, box), set()
        text = normalise(text)
        tokens = tokenise(text)
        if not text or (box.kind == "interval" and is_template(tokens)):
            return _BLANK, set()
        if any(token.text in _NOT_FINITE for token in tokens):
            raise unreadable("The answer must be finite; check your working and type it in digits.")
        if box.kind != "equation" and not count(tokens, "number"):
            raise unreadable("There is no number here; type your answer in digits.")
    except Refusal as refusal:
        return refusal.reading, set()
    return _settle(tokens, box, mark)


def _parse(tokens: Tokens, box: Box, mark: DecimalMark) -> tuple[Reading, Numerals]:
    numerals = Numerals(mark)
    try:
        return _PARSERS[box.kind](tokens, box, numerals), numerals
    except Refusal as refusal:
        return refusal.reading, numerals


def _settle(tokens: Tokens, box: Box, mark: DecimalMark | None) -> tuple[Reading, set[DecimalMark]]:
    """Reads `3,266` by the answer's other numbers if they show a mark, and otherwise by `mark`."""
    reading, numerals = _parse(tokens, box, ",")
    # A probability is never in the thousands, so its comma is decimal.
    if numerals.undecided and box.kind != "probability":
        grouped, _ = _parse(tokens, box, ".")
        if len(numerals.shown) == 1:
            (mark,) = numerals.shown
        # Only one reading of (950, 1,200) has its ends in order.
        if mark == "." or (mark is None and not reading.values):
            reading = grouped
        elif mark is None and grouped != reading:
            figures = numerals.undecided
            point, whole = figures.replace(",", "."), figures.replace(",", "")
            reason = f"“{figures}” may mean {point} or {whole}; type whichever of those you mean."
            reading = Reading("ambiguous", reason=reason)
    return reading, numerals.shown if reading.values else set()
