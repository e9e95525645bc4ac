"""Step 1: one lower-case spelling for each symbol, whatever keyboard or markup it came from."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

_SYMBOLS = {
    character: symbol
    for symbol, characters in {
        "-": "−‐‑‒–—―⁃˗➖﹣¯",
        "'": "‘’ʼ′´٬",
        '"': "“”„«»`",
        "*": "×⋅∙∗✕✖⨯",
        "/": "÷⁄∕",
        "=": "≈≅≃≐≒≔∈",
        "~": "∼〜→⇒",
        "<": "≤≦⩽≪",
        ">": "≥≧⩾≫",
        "[": "⟨〈【",
        "]": "⟩〉】",
        ".": "٫。",
        ",": "،、",
        "%": "٪",
        "°": "º˚",
        "^": "ˆ",
        "e": "ᴇ⏨",
        "\n": "\r\u2028\u2029",
        "  ": "\t",
        "sqrt ": "√",
        "sum ": "∑",
        " inf ": "∞",
    }.items()
    for character in characters
}
_ACCENTS = {"\u0302": "_hat", "\u0304": "_bar", "\u0305": "_bar"}
_COMMANDS = {
    command: symbol
    for symbol, commands in {
        "": "left right big bigl bigr displaystyle rm ( ) [ ] !",
        " ": ", ; : quad qquad thinspace",
        "*": "times cdot",
        "/": "div",
        "±": "pm",
        "=": "approx simeq in",
        "≠": "ne neq",
        "~": "sim to rightarrow",
        "<": "lt le leq leqslant ll",
        ">": "gt ge geq geqslant gg",
        "|": "mid vert",
        "...": "dots ldots cdots",
        "°": "circ degree",
        "£": "pounds",
        "inf": "infty",
        "epsilon": "varepsilon",
    }.items()
    for command in commands.split()
}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/")


_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_Rewrite = tuple[str, str, str | Callable[[re.Match[str]], str]]

# Each row is a text that must be present, a pattern and its replacement. These come before
# the characters are folded, which would turn 10² into 102 and 1½ into 11/2.
_RAISED_AND_LOWERED: tuple[_Rewrite, ...] = (
    ("", "[⁺⁻]?[⁰¹²³⁴-⁹]+", lambda match: "^{" + _plain(match[0]) + "}"),
    ("", "[₀-₉ₐ-ₜᵢⱼ]+", lambda match: "_" + _plain(match[0])),
    ("", r"(?:(?<![\d.,])(\d+) ?)?([¼-¾⅐-⅞])", lambda match: f"{{{match[1] or ''} {_plain(match[2])}}}"),
)
_MARKUP: tuple[_Rewrite, ...] = (
    ("</", r"<sup>([^<]*)</sup>", r"^{\1}"),
    ("</", r"<sub>([^<]*)</sub>", r"_{\1}"),
    ("</", r"</?(?:p|b|i|em|strong|span|code)>", ""),
    ("$", r"^\$\$?([^$]+)\$\$?$", r"\1"),
    # Two prices, as in "$1.20, $3.40", are not a pair of delimiters.
    ("$", r"(?<![\d\\])\$(?! )([^$]*[^$ \\])\$(?![\d.]?\d)", r"\1"),
    ("\\", r"\\(?:text[a-z]*|math[a-z]+|operatorname|boxed|mbox) ?" + _GROUP, r"\1"),
    ("\\", r"\\[dt]?frac ?" + _GROUP + " ?" + _GROUP, r"{{\1}/{\2}}"),
    ("\\", r"\\(?:wide)?hat ?(?:" + _GROUP + r"|(\\[a-z]+|[a-z]))", r"\1\2_hat"),
    ("\\", r"\\(?:bar|overline) ?(?:" + _GROUP + r"|(\\[a-z]+|[a-z]))", r"\1\2_bar"),
    ("\\", r"\\([a-z]+|[^a-z])", lambda match: _COMMANDS.get(match[1], match[1])),
    ("{", r"\{([,.])\}", r"\1"),
    ("{", r"_\{(\w+)\}", r"_\1"),
    ("°", r"\^\{?°\}?", "°"),
    ("*", r"(?<![\w*)])(\*\*?)([^*\s][^*]*)\1(?![\w*(])", r"\2"),
    ('"', r'(?<!\w)"([^"]*)"', r"\1"),
    ("'", r"(?<!\w)'([^']*)'(?!\w)", r"\1"),
    ("'", r"^'", ""),  # a spreadsheet's way of keeping a cell as text
    ("(", r"\b(?:(?:np\.|numpy\.)?(?:float|int)\d*|decimal)\(([^()]*)\)", r"\1"),
    ("(", r"\b(?:np\.)?(?:array|tensor)\(([^()]*)\)", r"[\1]"),
    # A raised point is decimal between digits, unless it multiplies a power of ten or a decimal.
    ("·", r"(?<![\d.,])(\d[\d,]*)·(?=\d)(?!10 ?(?:\^|\*\*)|\d+\.\d)", r"\1."),
    ("·", "·", "*"),
)


def normalise(text: str) -> str:
    if "&" in text:
        from html import unescape  # rarely needed, and slow to import

        text = re.sub(r"&#?\w{1,8};", lambda match: unescape(match[0]), text)
    if not (text.isascii() and text.isprintable()):
        text = _fold_characters(_rewrite(text.replace("\r\n", "\n"), _RAISED_AND_LOWERED))
    return _rewrite(text.lower().replace("`", '"').strip(), _MARKUP).strip()


def _rewrite(text: str, rewrites: tuple[_Rewrite, ...]) -> str:
    for trigger, pattern, replacement in rewrites:
        if trigger in text:
            text = re.sub(pattern, replacement, text)
    return text


def _fold_characters(text: str) -> str:
    folded = "".join(map(_fold, text))
    if folded.isascii():
        return folded
    kept: list[str] = []
    for character in folded:
        # An accent on a letter is decoration. On a digit or a sign it changes the meaning, so it stays.
        if unicodedata.category(character)[0] == "M" and kept and kept[-1][-1].isalpha():
            kept[-1] += _ACCENTS.get(character, "")
        else:
            kept.append(character)
    return "".join(kept)


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category in ("Cs", "Cc") and not character.isspace():
        return "\ufffd"  # reasons quote the text, and must be fit to print
    if category == "Nd":
        return str(unicodedata.decimal(character))
    parts = unicodedata.normalize("NFKD" if category[0] == "L" else "NFKC", character)
    if any(map(str.isnumeric, parts)) and category[0] != "L":
        # ㎡ is a squared unit, but ① or ⒈ must not pass for a digit.
        return f"{parts[:-1]}^{parts[-1]}" if parts[0].isalpha() else "\ufffd"
    if parts != character:
        return "".join(map(_fold, parts))
    name = unicodedata.name(character, "")
    return name.split()[-1] if category[0] == "L" and name.startswith("GREEK") else character
