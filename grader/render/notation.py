"""Formulas as LaTeX, in symbols or with numbers substituted."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from grader.exercise.variables import plain
from grader.regression.formula import FUNCTIONS, Formula

# How tightly a piece holds together. A negative number needs brackets wherever a sum does.
SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)


class Piece(NamedTuple):
    text: str
    binding: int = ATOM

    def at_least(self, binding: int) -> str:
        if self.binding >= binding:
            return self.text
        return rf"\left({self.text}\right)" if r"\frac" in self.text else f"({self.text})"


def filled(pattern: str, values: Sequence[str]) -> str:
    """`pattern` with #1, #2 and so on replaced."""
    return re.sub(r"#(\d)", lambda place: values[int(place[1]) - 1], pattern)


def number(text: str) -> Piece:
    """A number as it is written, such as `-0.25` or `1.5e-12`."""
    mantissa, _, power = text.partition("e")
    latex = rf"{mantissa} \times 10^{{{int(power)}}}" if power else text
    return Piece(latex, SUM if text.startswith("-") else PRODUCT if power else ATOM)


def symbol(latex: str) -> Piece:
    return Piece(latex, SUM if latex.startswith(r"\sum") else POWER if "^" in latex else ATOM)


@dataclass(frozen=True)
class _Latex:
    times: str

    def constant(self, value: float) -> Piece:
        return number(plain(value))

    def apply(self, operation: str, operands: Sequence[Piece]) -> Piece:
        first, last = operands[0], operands[-1]
        match operation:
            case "+" | "-":
                is_plain_addend = operation == "+" and not last.text.startswith("-")
                right = (
                    last.text if is_plain_addend or last.text.startswith(r"\sum") else last.at_least(PRODUCT)
                )
                return Piece(f"{first.text} {operation} {right}", SUM)
            case "negate":
                return Piece(f"-{first.at_least(PRODUCT)}", SUM)
            case "*":
                times = r" \times " if last.text[0].isdigit() else self.times
                return Piece(f"{first.at_least(PRODUCT)}{times}{last.at_least(PRODUCT)}", PRODUCT)
            case "/":
                return Piece(rf"\frac{{{first.text}}}{{{last.text}}}", FRACTION)
            case "^":
                return Piece(f"{first.at_least(ATOM)}^{{{last.text}}}", POWER)
            case "total":
                return Piece(rf"\sum {first.at_least(PRODUCT)}", SUM)
            case "mean":
                return Piece(rf"\frac{{1}}{{n}} \sum {first.at_least(PRODUCT)}", SUM)
        return Piece(filled(FUNCTIONS[operation].latex, [operand.text for operand in operands]))


def in_symbols(formula: Formula, symbol_of: Callable[[str], str]) -> str:
    return formula.evaluate(_Latex(r"\,"), lambda name: symbol(symbol_of(name))).text


def in_numbers(formula: Formula, numbers: Iterable[Sequence[Piece]], binding: int = SUM) -> list[str]:
    """The formula with each row of `numbers` for its inputs, bracketed if it holds less than `binding`."""
    pattern = cache(lambda bindings: _with_gaps(formula, bindings).at_least(binding))
    return [
        pattern(tuple([each.binding for each in row])).format(*[each.text for each in row]) for row in numbers
    ]


@lru_cache(maxsize=1024)
def _with_gaps(formula: Formula, bindings: tuple[int, ...]) -> Piece:
    """The formula as a format string. Brackets depend only on which numbers are negative."""

    def gap(name: str) -> Piece:
        place = formula.inputs.index(name)
        return Piece(f"-<<-{place}>>" if bindings[place] == SUM else f"<<{place}>>", bindings[place])

    latex, binding = formula.evaluate(_Latex(r" \times "), gap)
    escaped = latex.replace("{", "{{").replace("}", "}}")
    return Piece(re.sub(r"-<<-(\d+)>>|<<(\d+)>>", lambda gap: f"{{{gap[1] or gap[2]}}}", escaped), binding)
