"""Boxes that take an interval.

interval = end separator end | centre "±" margin | end "<" name "<" end

A comma, space or dash may also lie inside a number, so every cut is tried, and exactly one must work.
"""

from collections.abc import Iterator
from decimal import Decimal

from grader.marking.reading.box import Box, Reading, Refusal, ambiguous
from grader.marking.reading.labels import require_plain_sign, working
from grader.marking.reading.number import final_answer
from grader.marking.reading.numerals import EXACT, Numerals, in_range
from grader.marking.reading.quantity import quantity, require_own_units
from grader.marking.reading.tokens import Token, Tokens, closing, count

_EXAMPLE = "type the two ends like (1.2, 3.4)."
_SEPARATORS = frozenset([",", ";", "..", "...", "~", "->", "±", "to", "and", "through", "&", "|"])
_ROLES = dict.fromkeys(["lower", "low", "lwr", "ll", "lb", "lcl", "min", "l"], "lower")
_ROLES |= dict.fromkeys(["upper", "high", "upr", "ul", "ub", "ucl", "max", "u"], "upper")
_ENDS = frozenset(["bound", "limit", "end", "endpoint", "ci", "value"])
# Far more than two grouped numbers need. It keeps the number of cuts small.
_MAX_NUMBERS, _MAX_TOKENS = 10, 48

_Cut = tuple[Tokens, str, Tokens]


def read_interval(tokens: Tokens, box: Box, numerals: Numerals) -> Reading:
    tokens, roles = _without_roles(tokens)
    if roles and sorted(roles) != ["lower", "upper"]:
        raise ambiguous(f"Name both ends or neither, or {_EXAMPLE}")
    tokens, shared_unit = _unbracket(final_answer(tokens, box))
    figures = sum(1 + token.text.count(",") for token in tokens if token.kind == "number")
    if figures > _MAX_NUMBERS or len(tokens) > _MAX_TOKENS:
        raise ambiguous(f"This holds more than an interval; {_EXAMPLE}")

    found: list[tuple[Decimal, Decimal, str, Numerals]] = []
    refusals: list[Refusal] = []
    for left, separator, right in _cuts(tokens, inside_numbers=not roles):
        trial = Numerals(numerals.mark)
        try:
            lower, upper = _ends(left, separator, right + shared_unit, box, trial)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        found.append((lower, upper, separator, trial))
        if separator == "-" and right[0].kind not in ("+", "-") and lower < upper.copy_negate() < 0:
            raise ambiguous(f"The dash may be a minus sign or mean “to”; {_EXAMPLE}")
    if not found:
        raise _explain(tokens, refusals)
    if len({(first, second) for first, second, _, _ in found}) > 1:
        raise ambiguous("It is not clear where the first end stops; put a semicolon between the ends.")

    lower, upper, separator, trial = found[0]
    numerals.shown, numerals.undecided = trial.shown, trial.undecided
    if separator == ">" or roles[:1] == ["upper"]:
        lower, upper = upper, lower
    if lower > upper:
        raise ambiguous("The first end is above the second; check the signs, and give the lower end first.")
    return Reading("value", (lower, upper))


def is_template(tokens: Tokens) -> bool:
    """Whether this is `( , )` or `lower = , upper = ` with nothing filled in."""
    if not tokens or count(tokens, "number"):
        return False
    return all(token.text in "()[],;_" for token in _without_roles(tokens)[0])


def _without_roles(tokens: Tokens) -> tuple[Tokens, list[str]]:
    """Takes out labels such as `lower bound =` and `(upper)`, and lists them in order."""
    kept: Tokens = []
    roles: list[str] = []
    in_label = False
    for before, token, following in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if in_label and before and before.kind == "word" and following and following.kind == "number":
            require_plain_sign([token, following])
        role = _ROLES.get(token.text.split("_")[0])
        # Pounds, minutes and litres are units unless a value follows.
        if role and (token.text not in ("lb", "min", "l", "ul", "u") or _is_label(kept, following)):
            roles.append(role)
            in_label = True
        elif in_label and token.kind == ")" and kept and kept[-1].kind == "(":
            kept.pop()
        elif not (in_label and (token.kind in ("=", ":") or token.text in _ENDS)):
            kept.append(token._replace(gap="  ") if in_label else token)
            in_label = False
    return kept, roles


def _is_label(before: Tokens, following: Token | None) -> bool:
    is_suffix = bool(before) and before[-1].kind in ("number", "/")
    return following is not None and (
        following.kind in ("=", ":") or (following.kind == "number" and not is_suffix)
    )


def _unbracket(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """What is inside the interval's brackets, which need not match, and the unit after them."""
    while (end := closing(tokens, 0)) is not None:
        if rest := tokens[end + 1 :]:
            is_unit = rest[0].kind in ("word", "currency", "%", "(") and rest[0].text not in _SEPARATORS
            return (tokens[1:end], rest) if is_unit else (tokens, [])
        tokens = tokens[1:end]
    if len(tokens) > 2 and (tokens[0].kind, tokens[-1].kind) in (
        ("(", "("),
        (")", "("),
        (")", ")"),
        ("<", ">"),
    ):
        return tokens[1:-1], []
    surplus = count(tokens, "(") - count(tokens, ")")
    if surplus == 1 and tokens[0].kind == "(":
        return tokens[1:], []
    return (tokens[:-1] if surplus == -1 and tokens[-1].kind == ")" else tokens), []


def _cuts(tokens: Tokens, inside_numbers: bool) -> Iterator[_Cut]:
    signs = [index for index, token in enumerate(tokens) if token.kind in ("<", ">")]
    if len(signs) == 2 and tokens[signs[0]].kind == tokens[signs[1]].kind:
        name = tokens[signs[0] + 1 : signs[1]]
        if name and name[0].kind == "word" and not any(token.kind in ("+", "*", "/") for token in name):
            yield tokens[: signs[0]], tokens[signs[0]].kind, tokens[signs[1] + 1 :]
        return
    for index, token in enumerate(tokens):
        left, right = tokens[:index], tokens[index + 1 :]
        if token.kind == "number" and inside_numbers:
            for at, character in enumerate(token.text):
                head, tail = token.text[:at], token.text[at + 1 :]
                # No end is written 045, so that comma is a decimal mark.
                if character == "," and not (tail[0] == "0" and tail[1:2].isdigit()):
                    lower = [*left, Token("number", head, token.gap)] if head else left
                    yield lower, ",", [Token("number", tail, "", token.power), *right]
        if not left:
            continue
        is_sign = (
            token.kind in ("-", "+") and token.gap and right and (not right[0].gap or token.text.isalpha())
        )
        if token.text in _SEPARATORS or token.kind == "±" or (token.text == "-" and not is_sign):
            yield left, "±" if token.kind == "±" else token.text, right
        elif is_sign or (token.gap and token.kind in ("number", "currency")):
            is_group = token.text[0] == "0" and token.text[1:2].isdigit()
            if left[-1].kind in ("number", "word", "currency", "%", ")") and not is_group:
                yield left, " ", tokens[index:]


def _ends(
    left: Tokens, separator: str, right: Tokens, box: Box, numerals: Numerals
) -> tuple[Decimal, Decimal]:
    first, first_unit = quantity(left, box, numerals)
    second, second_unit = quantity(right, box, numerals)
    require_own_units(second_unit, box)
    # In "£1.2 to £3.4 thousand" the second end's unit serves for both.
    if [token.text for token in first_unit] != [token.text for token in second_unit[: len(first_unit)]]:
        require_own_units(first_unit, box)
    if separator == "," and len(numerals.shown) > 1:
        raise ambiguous("This mixes decimal points and commas; put a semicolon between the ends.")
    if separator == "±":
        if second < 0:
            raise ambiguous(f"A margin cannot be negative; {_EXAMPLE}")
        return in_range(EXACT.subtract(first, second)), in_range(EXACT.add(first, second))
    return first, second


def _explain(tokens: Tokens, refusals: list[Refusal]) -> Refusal:
    numbers = count(tokens, "number")
    if numbers < 2 and not refusals:
        return ambiguous(f"An interval needs two numbers; {_EXAMPLE}")
    if numbers > 2 and any(token.kind in ("±", "*", "+", "(") for token in tokens):
        return working()
    if numbers > 2 or not refusals:
        return ambiguous(f"It is not clear which numbers are the ends; {_EXAMPLE}")
    return refusals[-1]
