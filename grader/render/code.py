"""R and Python that reproduce a solution's numbers, derived from the table of quantities."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from grader.exercise.blueprint import Blueprint
from grader.exercise.document import Document
from grader.exercise.variables import plain
from grader.exercise.variant import Variant
from grader.regression.line import LINE
from grader.regression.quantity import Term
from grader.render.notation import ATOM, POWER, PRODUCT, SUM, Piece, filled

MOST_POINTS_IN_CODE = 20


class Language(Struct, frozen=True):
    script: str
    assign: str
    print: str
    operations: dict[str, str]
    known: dict[str, str]


@dataclass(frozen=True)
class _Source:
    operations: dict[str, str]

    def constant(self, value: float) -> Piece:
        return Piece(plain(value))

    def apply(self, operation: str, operands: Sequence[Piece]) -> Piece:
        first, last = operands[0], operands[-1]
        match operation:
            case "+" | "-":
                return Piece(f"{first.text} {operation} {last.at_least(PRODUCT)}", SUM)
            case "*" | "/":
                return Piece(f"{first.at_least(PRODUCT)} {operation} {last.at_least(POWER)}", PRODUCT)
            case "negate":
                return Piece(f"-{first.at_least(POWER)}", SUM)
            case "^":
                return Piece(filled(self.operations["^"], [each.at_least(ATOM) for each in operands]), POWER)
        return Piece(
            filled(self.operations.get(operation, f"{operation}(#1)"), [each.text for each in operands])
        )


class _NotInCode(Exception):
    """A measure that has no formula, such as one for a plot."""


class Script:
    """The code for one exercise in one language; only the data and the settings differ between students."""

    def __init__(self, blueprint: Blueprint, language: Language) -> None:
        self._blueprint, self._language = blueprint, language
        self._opening = blueprint.templates.environment(trim_blocks=True).from_string(language.script)
        self._assigned: dict[str, Term] = {}
        # A line of code, or the place of a part and the setting to assign from it.
        self._lines: list[str | tuple[int, str]] = []
        for place, task in enumerate(blueprint.tasks):
            terms = blueprint.needed_by(task) if task.term else []
            try:
                for term in terms:
                    self._define(term, place)
            except _NotInCode:
                continue
            names = [_variable(term.name) for term in terms]
            if task.kind == "interval":
                names = [f"{names[0]} {sign} {names[1]}" for sign in "-+"]
            self._lines += [filled(language.print, [task.id, ", ".join(names)])] if names else []

    def _define(self, term: Term, place: int) -> None:
        if self._assigned.get(term.name) == term or term.name in ("x", "y"):
            return
        table, known = self._blueprint.table, self._language.known
        quantity = table[term.name]
        formula = None if term.name in known else quantity.definition
        if quantity.measure and term.name not in known:
            raise _NotInCode
        for name in formula.inputs if formula else table.settings_of(term.name) - {term.name}:
            self._define(table.term(name, term.settings), place)
        self._assigned[term.name] = term
        if quantity.is_setting:
            self._lines.append(
                (place, term.name) if term.settings else self._assign(term.name, plain(quantity.default or 0))
            )
        elif formula:
            value = formula.evaluate(_Source(self._language.operations), lambda name: Piece(_variable(name)))
            self._lines.append(self._assign(term.name, value.text))
        else:
            self._lines.append(self._assign(term.name, known[term.name]))

    def _assign(self, name: str, value: str) -> str:
        return filled(self._language.assign, [_variable(name), value])

    def _setting(self, variant: Variant, place: int, name: str) -> str:
        value = plain(variant.questions[place].settings[name])
        if name == "at" and self._blueprint.x.logged:
            value = _Source(self._language.operations).apply("log", [Piece(value)]).text
        return self._assign(name, value)

    def text(self, variant: Variant, printed: Sequence[list[str]]) -> str:
        """The code holds the `printed` columns, or with none of them reads the student's file."""
        blueprint, data = self._blueprint, [", ".join(column) for column in printed]
        file = json.dumps(f"{blueprint.name}.csv", ensure_ascii=False)
        opening = self._opening.render(data=data, file=file, x=blueprint.x, y=blueprint.y)
        lines = (line if isinstance(line, str) else self._setting(variant, *line) for line in self._lines)
        return "\n".join([opening.rstrip(), "", *lines]).rstrip()


def _variable(name: str) -> str:
    # An instructor's id could be a keyword, or hide a function.
    return name if name in LINE else "part_" + re.sub(r"\W", "_", name, flags=re.ASCII)


def scripts(blueprint: Blueprint) -> dict[str, Script]:
    source = blueprint.templates.source("code.yaml") or ""
    languages = Document(source.encode(), "code.yaml").read(dict[str, Language])
    return {name: Script(blueprint, language) for name, language in languages.items()}
