"""Digits with their group and decimal marks, as exact decimals."""

import re
from decimal import Context, Decimal

from grader.marking.reading.box import DecimalMark, ambiguous, unreadable

MAX_DIGITS = 60
# The powers of ten that a float can hold, so that no later step meets an infinity.
MIN_POWER, MAX_POWER = -324, 307

# Contexts of our own: the caller's may have any precision or traps.
EXACT = Context(prec=2 * MAX_DIGITS)
_DIVISION = Context(prec=17)

_OUT_OF_RANGE = "This number is too large or too small to be an answer; check the power of ten."
_GROUPED = r"[1-9][0-9]{0,2}([,.' ])[0-9]{3}(?:\1[0-9]{3})*|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_ONE_GROUP = r"[1-9][0-9]{0,2}[.,][0-9]{3}"


class Numerals:
    """Reads the numerals of one answer, and remembers what they show of the writer's decimal mark."""

    def __init__(self, mark: DecimalMark) -> None:
        self.mark: DecimalMark = mark
        self.shown: set[DecimalMark] = set()
        self.undecided = ""
        """A numeral such as 3,266 whose value rested on `mark`."""

    def value(self, figures: str, power: str = "") -> Decimal:
        whole, fraction = self._split(figures.removesuffix("."), scientific=bool(power))
        if len((whole + fraction).lstrip("0")) > MAX_DIGITS:
            raise unreadable(f"This number has more than {MAX_DIGITS} digits; round it.")
        if len(power.lstrip("+-0")) > 3:
            raise unreadable(_OUT_OF_RANGE)
        return in_range(Decimal(f"{whole or 0}.{fraction}e{power or 0}"))

    def _split(self, figures: str, scientific: bool) -> tuple[str, str]:
        if figures.isdigit():
            return figures, ""
        mark: DecimalMark = "," if figures.rfind(",") > figures.rfind(".") else "."
        whole, found, fraction = figures.rpartition(mark)
        if not scientific and len(fraction) == 3 and re.fullmatch(_ONE_GROUP, figures):
            # A lone point is always decimal, as on the sheet, but is no proof of the writer's habit.
            if mark == ",":
                self.undecided = figures
            return (whole, fraction) if mark in (".", self.mark) else (whole + fraction, "")
        if found and mark not in whole and fraction.isdigit():
            if not whole or whole.isdigit() or re.fullmatch(_GROUPED, whole):
                self.shown.add(mark)
                return _digits(whole), fraction
        elif re.fullmatch(_GROUPED, figures):
            if found:
                self.shown.add("." if mark == "," else ",")
            return _digits(figures), ""
        if figures.replace(".", "").isdigit():
            raise unreadable(f"“{figures}” has more than one decimal point; type only one.")
        raise ambiguous(f"“{figures}” may be one number or several; type it with no thousands separators.")


def _digits(figures: str) -> str:
    return figures if figures.isdigit() else "".join(filter(str.isdigit, figures))


def in_range(value: Decimal) -> Decimal:
    """The value, with no negative zero, if a float can hold it."""
    if not MIN_POWER <= value.adjusted() <= MAX_POWER:
        raise unreadable(_OUT_OF_RANGE)
    return value or value.copy_abs()


def divide(numerator: Decimal, denominator: Decimal) -> Decimal:
    if not denominator:
        raise unreadable("This divides by zero; type the answer as a decimal.")
    return in_range(_DIVISION.divide(numerator, denominator))
