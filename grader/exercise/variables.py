"""How the variables, their values and their units are written."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from grader.exercise.schema import NewUnit, Variable

_IRREGULAR = {"feet": "foot", "inches": "inch"}
_CURRENCIES = {"£": "pounds", "$": "dollars", "€": "euros"}
_SUPERSCRIPTS = {1: "", 2: "²", 3: "³", 4: "⁴"}


def plain(number: float) -> str:
    """A stated number, without float residue, trailing zeros or an exponent."""
    text = f"{number + 0.0:.15g}"
    return np.format_float_positional(float(text), trim="-") if "e" in text else text


def with_figures(number: float, figures: int) -> str:
    """An already rounded number with its significant zeros, in e notation only if very large or small."""
    if number == 0 or not np.isfinite(number):
        return plain(number)
    text = f"{number:.{figures - 1}e}"
    mantissa, power = text.split("e")
    if -5 < int(power) < 12:
        return f"{float(text):.{max(figures - 1 - int(power), 0)}f}"
    return f"{mantissa}e{int(power)}"


_SYMBOL = re.compile(r"[^\W\d]\d?")


@dataclass(frozen=True)
class Named:
    """A variable as wording sees it."""

    name: str
    label: str
    unit: str
    one_unit: str
    logged: bool

    @classmethod
    def of(cls, variable: Variable, new_unit: NewUnit | None = None) -> Self:
        unit = new_unit.name if new_unit else variable.unit
        singular = (not new_unit and variable.singular) or _singular(unit)
        label = variable.label or variable.name
        # Wording puts "the" before a label, which does not suit a bare symbol.
        label = f"value of {label}" if _SYMBOL.fullmatch(label) else label
        return cls(variable.name, label, unit, singular, bool(variable.transform))

    def __str__(self) -> str:
        return self.label

    @property
    def modelled(self) -> str:
        """What the line is fitted to."""
        return f"log {self.label}" if self.logged else self.label

    @property
    def modelled_name(self) -> str:
        return f"log({self.name})" if self.logged else self.name

    @property
    def title(self) -> str:
        """For a column or an axis, such as `Birth weight (kg)`."""
        label = self.label if self.label[1:2].isupper() else self.label[:1].upper() + self.label[1:]
        label = self.name if self.label == f"value of {self.name}" and _SYMBOL.fullmatch(self.name) else label
        return f"{label} ({self.unit})" if self.unit else label

    @property
    def modelled_title(self) -> str:
        return f"Natural log of {self.label}" if self.logged else self.title

    def amount(self, value: float | str) -> str:
        """A value with its unit, such as `41 weeks`, `£20` or `5%`."""
        text = value if isinstance(value, str) else plain(value)
        return with_unit(text, self.one_unit if text == "1" else self.unit).replace("-", "−", text[:1] == "-")

    @property
    def difference_unit(self) -> str:
        """The unit of a difference in what the line is fitted to."""
        if self.logged:
            return ""
        return "percentage points" if self.unit == "%" else _CURRENCIES.get(self.unit, self.unit)

    def difference(self, size: str) -> str:
        """A difference in what the line is fitted to, such as `0.22 kg` or `3 percentage points`."""
        return with_unit(size, self.difference_unit if self.logged or self.unit == "%" else self.unit)

    @property
    def step(self) -> str:
        """One unit of what the line is fitted to, such as `one week`."""
        if self.logged or not self.unit:
            return "one unit"
        if self.unit == "%":
            return "one percentage point"
        return (
            f"one {self.one_unit}"
            if self.one_unit[:3].isalpha() and len(self.one_unit) > 3
            else self.amount(1)
        )


def with_unit(number: str, unit: str) -> str:
    if unit in _CURRENCIES:
        return f"-{unit}{number[1:]}" if number.startswith("-") else f"{unit}{number}"
    if unit[:1].isdigit() or unit[1:2].isdigit():
        return f"{number} × {unit}" if unit[:1] in "0123456789£$€" else f"{number} {unit}"
    return f"{number}{unit}" if unit in ("", "%") else f"{number} {unit}"


def _singular(unit: str) -> str:
    first, *rest = unit.split(" ")
    plural = re.fullmatch(r"[a-z]{2,}[^su]s", first)
    return " ".join([_IRREGULAR.get(first, first[:-1] if plural else first), *rest])


def unit_of(dimension: tuple[int, int], x: Named, y: Named) -> str:
    """The unit of a quantity with these powers of y and x; empty if either has none."""
    used = [(variable, power) for variable, power in zip((y, x), dimension, strict=True) if power]
    if not used or any(variable.logged or not variable.unit for variable, _ in used):
        return ""

    def raised(unit: str, power: int) -> str:
        return (unit if power == 1 or unit.isalpha() else f"({unit})") + _SUPERSCRIPTS[power]

    above = " × ".join(raised(variable.unit, power) for variable, power in used if power > 0)
    below = (raised(_below(variable), -power) for variable, power in used if power < 0)
    return " per ".join([above, *below]).strip()


def _below(variable: Named) -> str:
    """A unit as it follows `per`."""
    if variable.unit == "%":
        return "percentage point"
    return f"({variable.one_unit})" if " per " in variable.one_unit else variable.one_unit


@dataclass(frozen=True)
class Units:
    """Words for the units of the line's axes, which differ even if both have the same unit, or none."""

    x: str
    one_x: str
    y: str
    one_y: str

    @classmethod
    def of(cls, x: Named, y: Named) -> Self:
        def words(variable: Named) -> tuple[str, str]:
            if variable.logged or not variable.unit:
                return f"units of {variable.modelled}", f"unit of {variable.modelled}"
            whose = f" of {variable.label}" if x.unit == y.unit else ""
            one = _CURRENCIES[variable.unit][:-1] if variable.unit in _CURRENCIES else _below(variable)
            return variable.difference_unit + whose, one + whose

        return cls(*words(x), *words(y))
