"""Boxes that take a fitted line.

equation = [label "="] sum [unit]
sum      = term [("+" | "-") term]      at most one term with x, and one without
term     = [sign] factor {["*" | "/"] factor}
factor   = numeral | x | "(" sum ")"
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from grader.marking.reading.box import Box, Reading, Refusal, ambiguous, unreadable
from grader.marking.reading.labels import FUNCTIONS, HARMLESS, split_result
from grader.marking.reading.normalise import normalise
from grader.marking.reading.numerals import EXACT, Numerals, divide, in_range
from grader.marking.reading.quantity import Cursor, doubled_sign, stray, without_flourish
from grader.marking.reading.tokens import Token, Tokens, count, tokenise
from grader.marking.reading.units import are_own_units

_EXAMPLE = "type the line like y = 1.5 + 0.2x."
_DECORATION = r"(?:_?(?:hat|pred|fit|new|i|[01](?!\d)))*"
_ERROR_TERM = r"(?:e|u|eps|epsilon|err|error|resid|residual|noise)(?:_?(?:hat|i))*"
_TRANSFORMS = FUNCTIONS | {"square", "squared", "logged", "logarithm", "per", "in"}
_ZERO, _ONE, _MINUS_ONE = Decimal(0), Decimal(1), Decimal(-1)


class _Line(NamedTuple):
    intercept: Decimal
    slope: Decimal | None
    """None where x does not appear, which differs from `0x`."""

    def times(self, factor: Decimal) -> "_Line":
        intercept = EXACT.multiply(self.intercept, factor) if self.intercept else self.intercept
        return _Line(intercept, None if self.slope is None else EXACT.multiply(self.slope, factor))


def read_equation(tokens: Tokens, box: Box, numerals: Numerals) -> Reading:
    tokens = _mark_variables(_without_r_squared(tokens), box)
    numbers = {token.text for token in tokens if token.kind == "number"}
    if any(token.text == "~" for token in tokens) and numbers <= {"0", "1"}:
        raise unreadable(f"This is a model formula, with no fitted numbers; {_EXAMPLE}")
    sides, right = split_result(tokens, box)
    if count(right, "y") and not count(right, "x"):
        raise _wrong_roles() if count(tokens, "x") and numbers else _no_line()
    if not numbers and not (sides and count(right, "x")):
        raise _no_line()
    for side in sides:
        _check_subject(side, box)

    right = [token for token in right if token.kind != "currency" or not are_own_units([token], box)]
    parser = _Sum(without_flourish(right), numerals)
    line = parser.sum()
    rest = parser.tokens[parser.at :]
    is_unit = line.slope is not None and rest and rest[0].kind in ("word", "(") and are_own_units(rest, box)
    if rest and not is_unit:
        raise parser.refusal()
    if line.slope is None:
        raise _no_variable()
    return Reading("value", (in_range(line.intercept), in_range(line.slope)))


def _no_line() -> Refusal:
    return unreadable(f"There are no fitted numbers here; {_EXAMPLE}")


def _no_variable() -> Refusal:
    return ambiguous(f"With no x it is not clear which number is the slope; {_EXAMPLE}")


def _wrong_roles() -> Refusal:
    return ambiguous(f"The response must stand alone on the left, and the predictor on the right; {_EXAMPLE}")


def _not_straight() -> Refusal:
    return unreadable(f"This is not a straight line; {_EXAMPLE}")


def _without_r_squared(tokens: Tokens) -> Tokens:
    """A spreadsheet's trendline label ends with R²."""
    if len(tokens) > 4 and tokens[-3].gap and tokens[-3].text + tokens[-3].power == "r2":
        return tokens[:-3] if (tokens[-2].kind, tokens[-1].kind) == ("=", "number") else tokens
    return tokens


@lru_cache(maxsize=256)
def _spellings(x_names: tuple[str, ...], y_names: tuple[str, ...]) -> list[tuple[Tokens, str]]:
    """Each way to write a variable, longest first. The exercise's own names come before x and y."""
    given = [
        (tokens, role)
        for role, names in (("x", x_names), ("y", y_names))
        for name in names
        for spelling in (name, name.replace("_", " "), name.replace(" ", "_"), name.replace(" ", ""))
        if (tokens := tokenise(normalise(spelling)))
    ]
    # "Age" serves for "gestational age", but "dose" does not serve for "log dose".
    single_words = [
        ([word], role)
        for tokens, role in given
        if all(token.kind == "word" and token.text not in _TRANSFORMS for token in tokens)
        for word in tokens
        if len(word.text) > 2
        and word.text not in HARMLESS
        and not any(word.text == part.text for other, its in given if its != role for part in other)
    ]
    letters = [([Token("word", role)], role) for role in "xy"]
    return sorted(given + letters + single_words, key=lambda spelling: -len(spelling[0]))


def _spells(typed: Token, name: Token, decorated: bool) -> bool:
    if not typed.text.startswith(name.text) or (name.power and typed.power != name.power):
        return False
    ending = typed.text[len(name.text) :]
    return not ending or (decorated and name.kind == "word" and bool(re.fullmatch(_DECORATION, ending)))


def _mark_variables(tokens: Tokens, box: Box) -> Tokens:
    """Replaces each name of a variable by one token of kind `x` or `y`."""
    spellings = _spellings(box.x_names, box.y_names)
    marked: Tokens = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        matches = [
            (name, role)
            for decorated in (False, True)
            for name, role in spellings
            if token.text.startswith(name[0].text)
            and len(name) <= len(tokens) - index
            and all(_spells(tokens[index + at], part, decorated) for at, part in enumerate(name))
        ]
        if matches:
            name, role = max(matches, key=lambda match: len(match[0]))
            index += len(name) - 1
            token = Token(role, token.text, token.gap, "" if name[-1].power else tokens[index].power)
            # In "0.22 x age" the first x is a times sign.
            after_x = len(marked) > 1 and marked[-1].text == "x" and marked[-2].kind in ("number", ")")
            if role == "x" and after_x and token.gap and marked[-1].gap and not marked[-1].power:
                marked[-1] = Token("*", "*")
        marked.append(token)
        index += 1
    return marked


def _check_subject(side: Tokens, box: Box) -> None:
    """Refuses a left side that is anything but the response: `x`, `log(y)`, `2y` or `y - 3`."""
    kinds = [token.kind for token in side]
    is_working = "y" not in kinds and ("+" in kinds or ("x" in kinds and "number" in kinds))
    if is_working:
        return
    # The "price" of "log(price)" is not the response, and no word of the predictor's name is.
    parts = set(re.findall(r"\w+", normalise(" ".join(box.x_names + box.y_names)))) - HARMLESS
    for index, token in enumerate(side):
        is_argument = index > 0 and kinds[index - 1] in ("(", "|")
        is_hyphen = token.text == "-" and 0 < index < len(side) - 1 and side[index + 1].text in HARMLESS
        if token.kind == "word":
            is_function = token.text in FUNCTIONS or re.match(r"(?:log|ln|sqrt)_?[xy0-9]", token.text)
            fits = not is_function and not token.power and (token.text not in parts or "y" in kinds)
        elif token.kind == "x":
            fits = (is_argument or kinds[index - 1] == "=") and index > 1
        else:
            fits = is_hyphen or (token.kind in ("y", *"()|^*,.=") and not token.power)
        if not (fits or token.text in ("'", "_")) or kinds.count("y") > 1:
            raise _wrong_roles()


class _Sum(Cursor):
    def sum(self) -> _Line:
        line = self._term()
        if operator := self.take("+", "-"):
            if operator.kind == self.peek().kind and not self.peek().gap:
                raise doubled_sign()
            other = self._term().times(Decimal(f"{operator.kind}1"))
            if line.slope is None and other.slope is None and self.peek().kind not in ("+", "-"):
                raise self.refusal() if self.peek().kind == "word" else _no_variable()
            if (line.slope is None) == (other.slope is None) or self.peek().kind in ("+", "-"):
                raise self.refusal()
            constant, term = (line, other) if line.slope is None else (other, line)
            # Adding a zero would pad the digits that were typed.
            shifted = EXACT.add(constant.intercept, term.intercept) if term.intercept else constant.intercept
            return _Line(shifted, term.slope)
        return line

    def _term(self) -> _Line:
        negative = self.sign()
        line, divided = self._factor(), False
        while True:
            if self.take("/"):
                divisor = self._signed_factor()
                if divisor.slope is not None:
                    raise _not_straight()
                slope = None if line.slope is None else divide(line.slope, divisor.intercept)
                line, divided = _Line(divide(line.intercept, divisor.intercept) or _ZERO, slope), True
                continue
            if self.take("*") or (self.peek(1).kind == "x" and self.take(".")):
                other = self._signed_factor()
            elif self.peek().kind == "x" or (self.peek().kind == "(" and self.peek(1).kind != "word"):
                if divided:
                    raise ambiguous("It is not clear what is divided by what; type the slope as a decimal.")
                other = self._factor()
            else:
                return line.times(_MINUS_ONE) if negative else line
            if line.slope is not None and other.slope is not None:
                raise _not_straight()
            if other.slope is None and line.slope != 1:
                raise self.refusal()
            line = line.times(other.intercept) if other.slope is None else other.times(line.intercept)

    def _signed_factor(self) -> _Line:
        return self._factor().times(_MINUS_ONE) if self.sign() else self._factor()

    def _factor(self) -> _Line:
        if self.peek().kind == "number":
            return _Line(self.numeral(), None)
        if variable := self.take("x"):
            if variable.power or self.peek().kind == "^":
                raise _not_straight()
            return _Line(_ZERO, _ONE)
        if self.take("("):
            line = self.sum()
            if self.take(")"):
                return line
        raise self.refusal()

    def refusal(self) -> Refusal:
        """Why the parse cannot go on from here."""
        rest = self.tokens[self.at :]
        words = [token.text for token in rest if token.kind == "word"]
        if count(rest, "y"):
            return _wrong_roles()
        if count(rest, "^") or any(word in FUNCTIONS or word in ("x2", "xx") for word in words):
            return _not_straight()
        if any(token.kind == "x" and token.power for token in rest):
            return _not_straight()
        if words and count(self.tokens, "x") and re.fullmatch(_ERROR_TERM, words[-1]):
            return ambiguous("A fitted line has no error term; leave it out.")
        if words:
            return ambiguous(f"“{words[0]}” is not a variable of this exercise; {_EXAMPLE}")
        if not count(self.tokens, "x"):
            return _no_variable()
        if count(rest, "junk") or not (rest or self.tokens[-1].kind in ("number", "x", ")")):
            return stray(rest)
        return ambiguous(f"Give one line, with one intercept and one slope; {_EXAMPLE}")
