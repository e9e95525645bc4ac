"""One number with its sign, brackets and unit: the part that every numeric box shares.

quantity = ratio [unit] [flourish]
ratio    = signed ["/" signed]
signed   = [sign] [currency] (numeral | "(" ratio [unit] ")")
"""

import re
from decimal import Decimal

from grader.marking.reading.box import Box, Refusal, ambiguous, unreadable
from grader.marking.reading.labels import FUNCTIONS, HARMLESS, foreign_unit, several_numbers, working
from grader.marking.reading.numerals import EXACT, Numerals, divide
from grader.marking.reading.tokens import Token, Tokens, closing, count
from grader.marking.reading.units import are_own_units

_END = Token("end", "")
_CLOSERS = frozenset(["?", "approx", "approximately", "roughly", "rounded"])
MAX_BRACKETS = 8


class Cursor:
    """A position in a list of tokens."""

    def __init__(self, tokens: Tokens, numerals: Numerals) -> None:
        if count(tokens, "(") > MAX_BRACKETS:
            raise unreadable("This has too many brackets; type just the answer.")
        self.tokens, self.numerals, self.at = tokens, numerals, 0

    def peek(self, ahead: int = 0) -> Token:
        index = self.at + ahead
        return self.tokens[index] if index < len(self.tokens) else _END

    def take(self, *kinds: str) -> Token | None:
        token = self.peek()
        if token.kind not in kinds:
            return None
        self.at += 1
        return token

    def sign(self) -> bool:
        """Takes a sign if there is one, and says whether it was a minus."""
        token = self.take("+", "-")
        if token and self.peek().kind in ("+", "-"):
            raise doubled_sign()
        return token is not None and token.kind == "-"

    def numeral(self) -> Decimal:
        """Takes a number, with any further groups after spaces (`57 416`) or proper fraction (`1 1/2`)."""
        token = self.take("number")
        if token is None:
            raise stray(self.tokens[self.at :])
        figures, power = token.text, token.power
        while not power and self._is_next_group(figures):
            figures, power = f"{figures} {self.peek().text}", self.peek().power
            self.at += 1
        value = self.numerals.value(figures, power)
        if figures.isdigit() and not power and self.peek().gap == " " and self.peek(1).kind == "/":
            top, bottom = self.peek(), self.peek(2)
            digits = all(part.text.isdigit() and not part.power for part in (top, bottom))
            if digits and 0 < int(top.text) < int(bottom.text) < 100:
                self.at += 3
                return EXACT.add(value, divide(Decimal(top.text), Decimal(bottom.text)))
        return value

    def _is_next_group(self, figures: str) -> bool:
        token = self.peek()
        return (
            token.kind == "number"
            and token.gap == " "
            and bool(re.fullmatch(r"[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d*)?", f"{figures} {token.text}"))
        )


def doubled_sign() -> Refusal:
    return ambiguous("There are two signs in a row; type one sign or none.")


def stray(rest: Tokens) -> Refusal:
    """The refusal for tokens that the grammar has no place for."""
    if not rest:
        return unreadable("The answer stops short; check that all of it was typed.")
    token = rest[0]
    if junk := next((token for token in rest if token.kind == "junk"), None):
        return unreadable(f"“{junk.text}” has no place in a number; type the answer again without it.")
    if count(rest, "^") > 1:
        return unreadable("Powers of powers are not read; type the number itself.")
    if token.kind == "±":
        return ambiguous("± gives two values; type the one that is asked for.")
    if token.kind in ("<", ">"):
        return ambiguous("This is a comparison, not a value; type only the number itself.")
    if token.kind == "-" and len(rest) == 2 and count(rest, "number"):
        return ambiguous("This may be a range or a subtraction; type one number.")
    if count(rest, "number"):
        if token.text in ("x", "*") and len(rest) > 1 and rest[1].text.startswith("10"):
            return ambiguous("The power of ten is unclear; type it like 5.8e-3 or 5.8 x 10^-3.")
        is_sum = token.kind in ("+", "-", "*", "/", "^") or token.text == "x" or token.text in FUNCTIONS
        return working() if is_sum else several_numbers()
    return unreadable(f"“{token.text}” is out of place; type just the answer.")


def without_flourish(tokens: Tokens) -> Tokens:
    """Drops closing punctuation, significance stars and remarks such as `(approx)`."""
    end = len(tokens)
    while end > 1:
        last = tokens[end - 1]
        if last.kind in (".", "..", ",", ";", "*") or last.text in _CLOSERS:
            end -= 1
        elif end > 3 and closing(tokens, end - 3) == end - 1 and _is_remark(tokens[end - 2].text):
            end -= 3
        else:
            break
    return tokens[:end]


def _is_remark(word: str) -> bool:
    return word in HARMLESS and len(word) > 3 and not word.startswith("square")


class _Quantity(Cursor):
    def __init__(self, tokens: Tokens, numerals: Numerals) -> None:
        super().__init__(tokens, numerals)
        self.unit: Tokens = []

    def ratio(self) -> Decimal:
        value = self._signed()
        if self.peek().kind == "/" and self.peek(1).kind in ("number", "-", "("):
            self.at += 1
            return divide(value, self._signed())
        return value

    def _signed(self) -> Decimal:
        self._currency()
        negative = self.sign()
        self._currency()
        if (end := closing(self.tokens, self.at)) is None:
            value = self.numeral()
        else:
            self.at += 1
            if negative and self.peek().kind == "-":
                raise doubled_sign()
            value = self.ratio()
            self.suffix(end)
            self.at += 1
        return value.copy_negate() if negative and value else value

    def _currency(self) -> None:
        if token := self.take("currency"):
            self.unit.append(token)

    def suffix(self, end: int) -> None:
        """Takes everything up to `end` as a unit, if it has the shape of one."""
        rest = self.tokens[self.at : end]
        self.at = end
        if not rest:
            return
        first = rest[1] if rest[0].kind in ("(", "/") and len(rest) > 1 else rest[0]
        if first.kind not in ("word", "%", "currency") or rest[-1].kind in ("-", "+", "/", "("):
            if first.text in ("e", "ee") and first is rest[0]:
                raise _unfinished_power()
            raise stray(rest)
        self.unit += rest


def _unfinished_power() -> Refusal:
    return unreadable("The power of ten is unfinished; type it like 5.8e-3.")


def quantity(tokens: Tokens, box: Box, numerals: Numerals) -> tuple[Decimal, Tokens]:
    """The number that the tokens spell, and the unit written round it."""
    if len(tokens) == 1 and tokens[0].kind == "number":
        return numerals.value(tokens[0].text, tokens[0].power), []
    parser = _Quantity(tokens, numerals)
    value = parser.ratio()
    parser.suffix(len(tokens))
    bare = [token for token in tokens if token.kind != "currency"]
    may_be_negative = box.kind != "probability" or box.signed
    if may_be_negative and bare[0].text == "(" and bare[1].kind == "number" and bare[2].kind != "/":
        raise ambiguous("Brackets can mean a negative number; leave them out, and use - if it is negative.")
    return value, parser.unit


def require_own_units(unit: Tokens, box: Box) -> None:
    if not unit or are_own_units(unit, box):
        return
    first, text = unit[0], "".join(token.gap + token.text for token in unit).strip()
    if box.kind == "number" and text in ("df", "d.f", "degrees of freedom"):
        return
    if first.text == "e":
        if first.power:
            raise ambiguous("e^ may be the exponential or a power of ten; type it like 5.8e-3.")
        raise _unfinished_power()
    if not first.gap and first.kind == "word" and re.match(r"o+$|[a-z]+[0-9]", first.text):
        if re.fullmatch(r"x10\d*", first.text):
            raise stray([Token("*", "*"), Token("number", "10")])
        raise unreadable(
            f"“{first.text}” runs into the number; check for a letter typed in place of a digit."
        )
    if count(unit, "number") or count(unit, "junk"):
        raise stray(unit)
    if len(unit) == 1 and first.kind == "%":
        raise ambiguous("This answer is not measured in percent; type it as a plain number, without %.")
    raise foreign_unit(text, box)


def join_plus_minus(tokens: Tokens) -> Tokens:
    """Reads `+-` as ±. Equations do not, since there it is a negative number dropped into a template."""
    joined: Tokens = []
    for token in tokens:
        if token.text == "-" and not token.gap and joined and joined[-1].text == "+":
            joined[-1] = Token("±", "±", joined[-1].gap)
        else:
            joined.append(token)
    return joined
