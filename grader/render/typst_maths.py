"""A formula as a tree for `markup.typ`.

It is read from the MathML that web pages show, so that paper and screen accept the same LaTeX.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from msgspec import Raw

from grader.errors import GraderError
from grader.render.text import mathml_tree, unicode_maths

# Text, or a kind followed by its arguments. Typst receives it as JSON, and never as source.
Node = str | tuple[Any, ...]

# Typst stops a template whose calls go much deeper.
MOST_DEPTH = 24
_FENCES = frozenset("()[]{}|‖∣∥⟨⟩⌊⌋⌈⌉⟦⟧/\\↑↓")
_INVISIBLE = frozenset("\u2061\u2062\u2063\u2064")
_LARGE = frozenset("∑∏∐⋃⋂⋁⋀⨁⨂⨀⨄⨆∫∬∭∮")
_COMBINING = dict(
    zip(
        "ˆ^¯˜~˙¨ˇ˘´`˚→←",
        "\u0302\u0302\u0304\u0303\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6",
        strict=True,
    )
)
_BARS = frozenset("‾_\u0305\u0332")
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
_SIZES = {"0": "inline", "1": "script", "2": "sscript"}
_EMS = {"em": 1, "ex": 0.43, "rem": 1, "pt": 0.1, "px": 0.075, "mm": 0.28, "cm": 2.8, "in": 7.2}
_VARIATION_SELECTORS = dict.fromkeys(range(0xFE00, 0xFE10))


@lru_cache(maxsize=4096)
def formula(latex: str, display: bool = False) -> Node:
    """The formula, with a reading of it for screen readers."""
    tree = mathml_tree(latex, display)
    try:
        if _depth(tree) > MOST_DEPTH:
            raise LookupError("it is nested too deeply")
        body = _row(list(tree))
    except LookupError as error:
        raise GraderError(f"cannot print ${latex.strip()}$: {error}. Write it another way.") from error
    # Escaped, since a reading is not printed and so needs no font.
    reading = Raw(json.dumps(unicode_maths(latex) or "space"))
    return ("formula", body, reading, display)


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


def _row(elements: list[Element]) -> Node:
    # Nested rows are flattened, so that a line can break inside them.
    nodes = [part for node in map(_styled, elements) for part in (node[1:] if node[0] == "row" else [node])]
    ends = elements[:1] + elements[1:][-1:]
    if [end.tag for end in ends] == ["mo", "mo"] and any(map(_is_stretchy, ends)):
        return ("fenced", ("row", *nodes))
    return nodes[0] if len(nodes) == 1 else ("row", *nodes)


def _is_stretchy(element: Element) -> bool:
    is_free = element.get("stretchy") != "false" and not element.get("minsize")
    return element.text in _FENCES and is_free


def _styled(element: Element) -> Node:
    node = _node(element)
    if colour := re.search(r"(?<![-\w])color: *(#[0-9A-Fa-f]{6})", element.get("style", "")):
        node = ("colour", colour[1], node)
    if element.tag != "mtable" and (style := element.get("displaystyle")):
        node = ("size", "display" if style == "true" else _SIZES[element.get("scriptlevel", "0")], node)
    return node


def _node(element: Element) -> Node:
    children, text = list(element), (element.text or "").translate(_VARIATION_SELECTORS)
    match element.tag:
        case "mi" | "mn" | "mo" if children:
            return _row(children)
        case "mi" if len(text) == 1:
            return ("upright", text) if element.get("mathvariant") == "normal" else ("symbol", text)
        case "mi" | "mn":
            return text or ("row",)
        case "mtext":
            return _words(element)
        case "mo":
            return _operator(element, text)
        case "mspace":
            return _space(element.get("width") or element.get("style", ""))
        case "mrow" | "mstyle" | "mpadded" | "mtd":
            return _row(children)
        case "mfrac":
            return ("stack" if element.get("linethickness") == "0" else "fraction", *map(_styled, children))
        case "msqrt":
            return ("root", _row(children), None)
        case "mroot":
            return ("root", *map(_styled, children))
        case "mphantom":
            return ("hidden", _row(children))
        case "menclose":
            return _enclosed(element.get("notation", ""), _row(children))
        case "mtable":
            return _table(element)
        case "mmultiscripts":
            corners = [child for child in children[1:] if child.tag != "mprescripts"]
            names = ("br", "tr", "bl", "tl") if children[1].tag != "mprescripts" else ("bl", "tl")
            return ("scripts", _styled(children[0]), dict(zip(names, map(_styled, corners), strict=False)))
        case tag if tag in _SCRIPTS:
            return _scripted(element)
    raise LookupError(f"its <{element.tag}> has no printed form")


def _words(element: Element) -> Node:
    """Text inside a formula, perhaps bold or italic."""
    pieces: list[Node] = [element.text or ""]
    for child in element:
        pieces += [_words(child), child.tail or ""]
    kind = {"b": "bold", "i": "italic"}.get(element.tag)
    row = ("row", *filter(None, pieces))
    return (kind, row) if kind else row


def _operator(element: Element, text: str) -> Node:
    if not text or text in _INVISIBLE:
        return ("row", *(_space(element.get(side, "")) for side in ("lspace", "rspace")))
    if len(text) > 1:
        return ("operator", text)
    if size := element.get("minsize"):
        return ("tall", text, _ems(size))
    # As the comma of 3{,}14, or a sign.
    is_tight = element.get("rspace") == "0" and element.get("lspace", "0") == "0" and text not in _LARGE
    return ("tight" if is_tight else "symbol", text)


def _ems(length: str) -> float:
    found = re.search(r"(-?[\d.]+)([a-z]+)", length)
    return float(found[1]) * _EMS[found[2]] if found else 0


def _space(length: str) -> Node:
    return ("space", ems) if (ems := _ems(length)) else ("row",)


def _scripted(element: Element) -> Node:
    base, *scripts = element
    places = _SCRIPTS[element.tag]
    is_stacked = element.tag in ("munder", "mover", "munderover")
    mark = scripts[0].text or ""
    if is_stacked and "true" in (element.get("accent"), element.get("accentunder")) and len(mark) == 1:
        if mark in _BARS or (mark == "¯" and scripts[0].get("stretchy") == "true"):
            return ("overline" if places == "t" else "underline", _styled(base))
        if mark in "⏞⏟⎴⎵⏜⏝" or places == "t" or "\u0300" <= mark <= "\u036f":
            return ("accent", _styled(base), _COMBINING.get(mark, mark))
    # The limits of a sum go beside it within a line of text, which Typst does by itself.
    kind = "scripts" if not is_stacked else "attached" if base.text in _LARGE else "limits"
    return (kind, _styled(base), dict(zip(places, map(_styled, scripts), strict=True)))


def _enclosed(notation: str, body: Node) -> Node:
    if notation == "box":
        return ("boxed", body)
    if not notation.endswith("diagonalstrike"):
        raise LookupError(f"its {notation} has no printed form")
    return ("struck", body, "down" in notation, " " in notation)


def _table(element: Element) -> Node:
    def cells(row: Element) -> Iterator[Node]:
        for place, cell in enumerate(row):
            # A numbered equation has a filler on its left, and its number on its right.
            if "width: 50%" not in cell.get("style", ""):
                yield _styled(cell)
            elif place and len(cell):
                yield ("row", ("space", 2), _styled(cell))

    rows = [list(cells(row)) for row in element]
    if not (width := max(map(len, rows), default=0)):
        return ("row",)
    rows = [row + [("row",)] * (width - len(row)) for row in rows]
    side = re.search(r"text-align: *(left|right)", element[0][0].get("style", "") if len(element[0]) else "")
    if element.get("displaystyle") == "true":
        return ("aligned", rows)
    return ("matrix", rows, side[1] if side else "center")
