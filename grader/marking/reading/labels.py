"""Separates the result from the labels and working that lead up to it."""

import re

from grader.marking.reading.box import Box, Refusal, ambiguous, unreadable
from grader.marking.reading.normalise import normalise
from grader.marking.reading.tokens import Token, Tokens, closing, count, outside_brackets
from grader.marking.reading.units import are_own_units, is_measure


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HARMLESS = _words(
    "a about adj adjusted an ans answer approx approximately around average bar best between ca ci circa "
    "coef coefficient conf confidence correlation crit critical determination deviation equation err error "
    "est estimate estimated exactly expected final fit fitted for from get got hat i in increase intercept "
    "interval it line maybe mean model multiple my of pred predicted prediction probability regression "
    "residual result roughly rounded sample sd se sig significance significant slope so square squared "
    "squares standard stat statistic std sum test the therefore think total val value variance we"
)
# Words after which a number is not itself the answer.
FUNCTIONS = _words(
    "abs antilog cos cube double exp half inverse lg ln log log10 log2 reciprocal root sin sqr sqrt tan twice"
)
_FALLS = r"decreas|declin|drop|fall|fell|lose|loss|reduc|down$|fewer$|less$"
_QUALIFIERS = _words(
    "almost beyond but dot either except exceeds isnt max maximum menos min minimum moins more nearly never "
    "no non nor not one or over point than times to two until up within zero"
)
_OPERATORS = frozenset("+-*/^±")


def several_numbers() -> Refusal:
    return ambiguous("This holds more numbers than were asked for; give only your final answer.")


def split_result(tokens: Tokens, box: Box) -> tuple[list[Tokens], Tokens]:
    """The sides before the last "=", and what follows it: `b1 = 11/50 = 0.22` gives 0.22."""
    if closing(tokens, 0) == len(tokens) - 1 and any(token.kind in ("=", "<") for token in tokens):
        tokens = tokens[1:-1]
    sides: list[Tokens] = []
    start, has_number = 0, False
    for index, token in outside_brackets(tokens):
        # A colon or tilde ends a label, but between numbers it makes a ratio or a range.
        ends_label = token.kind in (":", "~") and (
            not has_number or (token.kind == ":" and not sides and tokens[0].kind == "word")
        )
        if token.kind == "=" or ends_label:
            sides.append(tokens[start:index])
            start, has_number = index + 1, False
        has_number = has_number or token.kind == "number"
    result = tokens[start:]
    if len(sides) == 1 and count(sides[0], "number") and _is_name(result, box):
        sides, result = [result], sides[0]
    for position, side in enumerate(sides):
        _check_label(side, box)
        _check_working(side, box, first=not position)
    return sides, result


def _is_name(tokens: Tokens, box: Box) -> bool:
    """Whether the right side of `0.22 = b1` only names the left."""
    names = _names(box)
    return bool(tokens) and all(
        token.kind == "y" or (token.kind == "word" and _is_familiar(token.text, names)) for token in tokens
    )


def _names(box: Box) -> list[str]:
    return re.findall(r"\w+", normalise(" ".join(box.x_names + box.y_names)))


def _is_familiar(word: str, names: list[str]) -> bool:
    symbol = r"(?:[a-z]|beta|sigma|mu|rho|s[xy]{2}|rss|[ms]s[er])(?:_?(?:hat|bar|[0-9]))*"
    return word in HARMLESS or word in names or bool(re.fullmatch(symbol, word))


def _check_label(label: Tokens, box: Box) -> None:
    """Refuses a label that gives the number a sign or a unit of its own."""
    if not label:
        return
    last = label[-1]
    if last.kind in ("+", "-", "/", "±", "<", ">") or (last.kind == "junk" and last.text not in "'?"):
        raise ambiguous(f"It is not clear what “{last.text}” means here; type the answer without it.")
    for index, token in enumerate(label):
        if (token.kind == "-" and token.text != "-" and not count(label, "number")) or (
            token.kind == "word" and re.match(_FALLS, token.text) and token.text not in _names(box)
        ):
            raise ambiguous(f"“{token.text}” leaves the sign in doubt; type only the number, with its sign.")
        if index and is_measure(token) and token.text not in ("y", "t", "f", "n", "p"):
            before = label[index - 1]
            bracketed = index > 1 and closing(label, index - 1) == index + 1
            if (before.text == "in" or bracketed) and not are_own_units([token], box):
                raise foreign_unit(token.text, box)


def foreign_unit(text: str, box: Box) -> Refusal:
    units = f" in the exercise's units ({', '.join(box.units)})" if box.units else ""
    return ambiguous(f"“{text}” may change the value; type just the number{units}.")


def _check_working(side: Tokens, box: Box, first: bool) -> None:
    """Refuses a side that ends one statement and starts another, as in `b0 = -5.1, b1 = 0.22`."""
    after_number = is_sum = in_brackets = False
    for index, token in outside_brackets(side):
        if after_number and not _continues(side, index, box, first, is_sum):
            raise several_numbers()
        if token.kind == "(":
            is_argument = index > 0 and side[index - 1].kind in ("word", "y")
            after_number = False
            inside = side[index : closing(side, index)]
            in_brackets = count(inside, "number") > 0 and not (is_argument and first)
        elif token.kind == ")":
            after_number = in_brackets
        else:
            after_number = token.kind in ("number", "x") or (after_number and token.kind in ("%", ".."))
        is_sum = is_sum or (index > 0 and token.kind in _OPERATORS)
        if not first and (token.kind in (",", ";") or token.text in ("or", "and")):
            raise several_numbers()


def _continues(side: Tokens, index: int, box: Box, first: bool, is_sum: bool) -> bool:
    """Whether what follows a number belongs to the same piece of working."""
    token, rest = side[index], side[index:]
    if "\n" in token.gap:
        return False
    if token.kind == "number":
        return token.gap == " " and len(re.split(r"[.,]", token.text)[0]) == 3
    if token.kind == "x" or token.text == "x" or token.text in box.x_names:
        return is_sum or count(rest, "number") > 0
    if token.kind == "word":
        is_conversion = first and len(side) == 2 and is_measure(token)  # 3270 g = 3.27 kg
        is_unit = is_conversion or are_own_units(rest, box)
        return is_unit or token.text in FUNCTIONS or (token.text == "hat" and first)
    return token.kind in _OPERATORS or token.kind in ("(", ")", "%", "..", "currency")


def drop_lead(tokens: Tokens, box: Box) -> Tokens:
    """Drops the words before a value that has no "=": `about 3.27`, or the name on R's output."""
    end = 0
    while end < len(tokens) and (step := _lead_step(tokens, end)):
        end += step
    lead, rest = tokens[:end], tokens[end:]
    if not lead or not rest:
        return tokens
    words = [token for _, token in outside_brackets(lead) if token.kind == "word"]
    names = _names(box)
    own_line = "\n" in rest[0].gap
    for word in (token for token in lead if token.kind == "word"):
        if word.text in FUNCTIONS and not own_line and (word is lead[-1] or word.text not in names):
            raise working()
        misplaced = word.text in ("between", "from") and box.kind != "interval"
        if misplaced or (word.text in _QUALIFIERS and word.text not in names):
            raise ambiguous(f"“{word.text}” may change the value; type just the answer.")
    _check_label(lead, box)
    strange = [word for word in words if not _is_familiar(word.text, names)]
    # One unknown word is taken for a name, unless it is a unit or a slip for “negative” or the like.
    doubtful = (
        strange
        and not own_line
        and (len(words) > 1 or is_measure(strange[0]) or _is_misspelt(strange[0].text))
    )
    if doubtful and not are_own_units(strange, box):
        raise ambiguous(f"It is not clear what “{strange[0].text}” means here; type just the answer.")
    _check_join(lead[-1], rest, box)
    return rest


def _is_misspelt(word: str) -> bool:
    from difflib import get_close_matches  # rarely needed, and slow to import

    meaningful = ("negative", "minus", "decrease", "greater", "less", "below", "under", "above", "sqrt")
    return bool(get_close_matches(word, meaningful, cutoff=0.7))


def _lead_step(tokens: Tokens, index: int) -> int:
    """How many tokens from here belong to the lead."""
    token = tokens[index]
    if token.kind == "word":
        return 1
    after_word = index > 0 and tokens[index - 1].kind == "word" and not token.gap
    if (end := closing(tokens, index)) is not None:
        is_argument = after_word and end + 1 < len(tokens) and tokens[end + 1].kind == "number"
        return end + 1 - index if is_argument or not count(tokens[index:end], "number") else 0
    if not after_word or index + 1 == len(tokens):
        return 0
    following = tokens[index + 1]
    if token.text in ("-", ".", "'") and following.kind == "word":
        return 1
    return int(token.text in (".", ")", ",", "*") and bool(following.gap))


def require_plain_sign(rest: Tokens) -> None:
    """Refuses the dash in `slope - 0.22` or `slope-0.22`, given what follows the label."""
    token = rest[0]
    if token.text in ("-", "+") and (not token.gap or (len(rest) > 1 and rest[1].gap)):
        raise ambiguous(f"“{token.text}” after a label may or may not be a sign; put = after the label.")


def _check_join(last: Token, rest: Tokens, box: Box) -> None:
    require_plain_sign(rest)
    token = rest[0]
    if token.gap or token.kind not in ("number", "("):
        return
    if token.kind == "number":
        raise unreadable(f"“{last.text}” runs into the number; check for a letter typed in place of a digit.")
    if box.kind != "interval" or not (
        last.text in HARMLESS or last.text in ("c", "pi", "confidenceinterval")
    ):
        raise working()


def working() -> Refusal:
    return ambiguous("This is working, not a result; work it out and type the number.")
