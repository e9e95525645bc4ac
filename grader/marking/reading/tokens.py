"""Step 2: normalised text as tokens, less the asides that cannot change an answer."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class Token(NamedTuple):
    kind: str
    """`number`, `word`, `currency`, `junk`, or the symbol that it stands for."""
    text: str
    gap: str = ""
    """The white space before it."""
    power: str = ""
    """A number's power of ten, or the power to which a word is raised."""


Tokens = list[Token]

_END = r"(?![^\W\d])"
_VALUE = r"-?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?![.,]?[0-9])"
_DF = r"(?:d\.?f\.?|degrees of freedom)"
_REMARK = "|".join(
    (
        r"(?:(?:correct |rounded )?to )?(?:[0-9]{1,2}|two|three|four) ?"
        r"(?:s\.? ?f|d\.? ?p|sig(?:nificant|\.)? ?(?:fig(?:ure)?|digit)s?|decimal(?: place)?s?)\.?",
        r"(?:one|two|[12])[- ](?:sided|tailed)",
        rf"(?:on|with) [0-9]+(?: and [0-9]+)? {_DF}",
        rf"(?:(?:at|when) [^\W\d]\w*|(?:for|if|given|with) (?:x\w*|alpha|df)) ?= ?{_VALUE}"
        r"(?: [^\W\d]+(?= ?[,:)]| is ))?,?",
        rf"at {_VALUE}(?: [^\W\d]+)?(?= ?[=:]| is )|at {_VALUE} [a-z]+\.?$",
    )
)
_ASIDE = "|".join(
    (
        rf"\((?:{_REMARK}|(?:1, ?)?[0-9]+ {_DF}|{_DF} ?= ?[0-9]+|[89][0-9] ?%(?: [cp]i|(?=\) ?[=:(\[])))\)",
        rf"(?:, ?)?(?:{_REMARK}){_END}",
        r"[5-9][0-9](?:\.[0-9])? ?% ?(?=(?:[cp]\.?i|conf|confidence|prediction|interval|lower|upper)\b)",
        r"(?<=(?:low|upp)er )[89][0-9](?:\.0)?%(?= ?[=:]? -?[0-9.])",
        # What R and Python print round a value: prompts, indices, column heads and types.
        r"^>{1,3} [a-z][^\n]*\n(?: *1 *\n)?|^(?:## +)?1 *\n",
        r"(?<![^\n])(?:##?|#>)(?= |\[)|\[1,?\](?=\s+\S|-?[0-9])",
        r"(?:2\.5 ?% +97\.5|5 ?% +95|0\.5 ?% +99\.5) ?%(?=\s+\S)",
        r"(?:name: \w+, )?dtype: \w+",
    )
)
_POWER = r"(?:\^|\*\*) ?(?:[+-]? ?[0-9]+|\( ?[+-]? ?[0-9]+ ?\)|\{ ?[+-]? ?[0-9]+ ?\})"
_FIGURES = r"(?:\.|(?<![\w.,)\]}%])(?<![\w.)\]}%] ),)?[0-9]+(?:[.,'][0-9]+)*"

# The first pattern that matches wins.
_PATTERNS = (
    ("aside", _ASIDE),
    ("ten", rf"10 ?{_POWER}"),
    (
        "number",
        rf"(?P<figures>[0-9]+\.(?![0-9.])|{_FIGURES})"
        rf"(?P<exponent> ?ee? ?(?:[+-]? ?[0-9]+|\([+-]?[0-9]+\))| ?[x*] ?10 ?{_POWER})?",
    ),
    ("±", r"±|\+ ?/ ?-|plus(?: or |[ /-])minus\b"),
    ("=", r"<-(?= )|=(?!>)|(?:equals|equal to)\b"),
    ("<", r"<(?:<| ?=)?|(?:(?:less|smaller|lower) than(?: or equal to)?|below|under|at most)" + _END),
    (">", r"> ?=|=>|>|(?:(?:more|greater|larger|higher) than(?: or equal to)?|above|at least)" + _END),
    (":", r":|(?:is|was|are|be)\b"),
    ("~", r"~|->"),
    ("-", r"-|(?:minus|negative|neg)\b"),
    ("+", r"\+|(?:plus|positive)\b"),
    ("%", r"%|(?:percentage points?|per ?cent|pct)\b"),
    ("^", r"\^|\*\*(?= ?[0-9(-])"),
    ("..", r"\.{2,}"),
    ("(", r"[(\[{]"),
    (")", r"[)\]}]"),
    ("symbol", r"[*/,;|.]"),
    ("currency", r"(?:us|[acr])?\$|[£¤¥₠-₿]|(?:usd|gbp|eur|chf|inr|jpy|cad|aud|rs\.?)" + _END),
    ("word", rf"(?P<name>(?:to|and){_END}|p(?:r|rob)? ?> ?\|[tz]\||°|_?[^\W\d_]\w*)(?P<raised>{_POWER})?"),
    ("junk", r"\S"),
)


@cache
def _scanner() -> re.Pattern[str]:
    choices = "|".join(f"(?P<_{index}>{pattern})" for index, (_, pattern) in enumerate(_PATTERNS))
    return re.compile(rf"(\s*+)(?:{choices})")


_KINDS = {f"_{index}": kind for index, (kind, _) in enumerate(_PATTERNS)}


def tokenise(text: str) -> Tokens:
    tokens: Tokens = []
    skipped = ""
    for match in _scanner().finditer(text):
        group = match.lastgroup or ""
        kind, spelling, gap = _KINDS[group], match[group], skipped + match[1]
        # What stood either side of an aside must not join up as groups of one number.
        skipped = "  " if kind == "aside" else ""
        if kind == "number":
            tokens.append(Token(kind, match["figures"], gap, _last_integer(match["exponent"])))
        elif kind == "ten":
            tokens.append(Token("number", "1", gap + "  " * bool(gap), _last_integer(spelling)))
        elif kind == "word":
            tokens.append(Token(kind, match["name"], gap, _last_integer(match["raised"])))
        elif kind != "aside":
            tokens.append(Token(spelling if kind == "symbol" else kind, spelling, gap))
    return tokens


def _last_integer(text: str | None) -> str:
    return re.findall(r"[+-]?[0-9]+", text.replace(" ", ""))[-1] if text else ""


def count(tokens: Tokens, kind: str) -> int:
    return [token.kind for token in tokens].count(kind)


def outside_brackets(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """Each token that no bracket encloses, the outermost brackets included, with its index."""
    depth = 0
    for index, token in enumerate(tokens):
        if token.kind == ")" and depth:
            depth -= 1
        if not depth:
            yield index, token
        if token.kind == "(":
            depth += 1


def closing(tokens: Tokens, start: int) -> int | None:
    """The index of the bracket that closes the one at `start`, if there is such a pair."""
    if start < len(tokens) and tokens[start].kind == "(":
        for offset, token in outside_brackets(tokens[start:]):
            if token.kind == ")":
                return start + offset
    return None
