"""What the reader is told about an answer box, and what it reports."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Kind = Literal["number", "probability", "interval", "equation", "choice"]
Status = Literal["value", "blank", "ambiguous", "unreadable"]
DecimalMark = Literal[".", ","]


@dataclass(frozen=True, slots=True)
class Box:
    """All that the reader may know about a question. There is no field for the key."""

    kind: Kind
    units: tuple[str, ...] = ()
    """The exercise's units. A suffix built from these is dropped; any other is ambiguous."""
    percent_is_unit: bool = False
    """The answer is itself measured in percent, so `18%` is 18."""
    x_names: tuple[str, ...] = ()
    """What the predictor may be called, besides x."""
    y_names: tuple[str, ...] = ()
    """What the response may be called, besides y."""
    options: tuple[str, ...] = ()
    """A choice's texts in the order shown, lettered A, B, ..."""
    plus_minus: bool = False
    """A critical value: `±2.024` is 2.024."""
    signed: bool = False
    """A probability box for r or adjusted R², where negative values are ordinary."""


@dataclass(frozen=True, slots=True)
class Reading:
    """How a text was read, which says nothing about whether it is right."""

    status: Status
    values: tuple[Decimal, ...] = ()
    """One number; lower, upper; intercept, slope; or a choice's position counted from 1."""
    bound: bool = False
    """The value is an upper bound, as in `<0.001`."""
    reason: str = ""
    """Why the text is ambiguous or unreadable, addressed to the student."""
    letter: str = ""
    """The chosen option's letter."""

    @property
    def read_as(self) -> str:
        """`0.22`, `<0.001`, `lower;upper`, `intercept;slope` or a letter; empty unless a value."""
        if self.status != "value":
            return ""
        return self.letter or "<" * self.bound + ";".join(map(_spelled, self.values))


def _spelled(value: Decimal) -> str:
    return format(value, "f" if -7 < value.adjusted() < 16 else "e")


class Refusal(Exception):
    """Ends a parse. `read` turns it into a Reading, so it never leaves this package."""

    def __init__(self, status: Status, reason: str) -> None:
        self.reading = Reading(status, reason=reason)


def ambiguous(reason: str) -> Refusal:
    return Refusal("ambiguous", reason)


def unreadable(reason: str) -> Refusal:
    return Refusal("unreadable", reason)
