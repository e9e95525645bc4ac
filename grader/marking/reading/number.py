"""Boxes that take one number."""

from grader.marking.reading.box import Box, Reading, ambiguous
from grader.marking.reading.labels import drop_lead, split_result
from grader.marking.reading.numerals import EXACT, Numerals, in_range
from grader.marking.reading.quantity import (
    join_plus_minus,
    quantity,
    require_own_units,
    stray,
    without_flourish,
)
from grader.marking.reading.tokens import Tokens, count


def final_answer(tokens: Tokens, box: Box) -> Tokens:
    """What is left when labels, working and closing remarks are gone."""
    return without_flourish(drop_lead(split_result(join_plus_minus(tokens), box)[1], box))


def read_number(tokens: Tokens, box: Box, numerals: Numerals) -> Reading:
    tokens = final_answer(tokens, box)
    if box.plus_minus and len(tokens) > 1 and tokens[0].kind == "±" and tokens[1].kind == "number":
        tokens = tokens[1:]
    value, unit = quantity(tokens, box, numerals)
    require_own_units(unit, box)
    return Reading("value", (value,))


def read_probability(tokens: Tokens, box: Box, numerals: Numerals) -> Reading:
    tokens = final_answer(tokens, box)
    bound = bool(tokens) and tokens[0].kind == "<"
    value, unit = quantity(tokens[bound:], box, numerals)
    if [token.kind for token in unit] == ["%"]:
        value = in_range(value.scaleb(-2, EXACT))
    elif count(unit, "number") or count(unit, "junk") or (unit and unit[0].text == "e"):
        raise stray(unit)
    elif unit:
        word = next((token for token in unit if token.kind in ("word", "currency")), unit[0])
        raise ambiguous(f"This answer has no unit; type the number without “{word.text}”.")
    elif value > 1 and not bound:
        reason = "This cannot be above 1; check your working, or add % if it is a percentage."
        return Reading("ambiguous", (value,), reason=reason)
    if bound and not 0 <= value <= 1:
        raise ambiguous("A bound must lie between 0 and 1, like <0.001.")
    return Reading("value", (value,), bound)
