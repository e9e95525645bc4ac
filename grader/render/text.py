"""Problems and solutions as plain text, with maths in Unicode, for a terminal."""

import html
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from markdown_it.tree import SyntaxTreeNode

from grader.exercise import markup
from grader.exercise.templates import Templates, render
from grader.render.html import points_text

_SUBSCRIPTS = dict(zip("0123456789ix", "₀₁₂₃₄₅₆₇₈₉ᵢₓ", strict=True))
_SUPERSCRIPTS = dict(zip("0123456789−*∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻**", strict=True))
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "~": "\u0303", "˜": "\u0303"}
_SPACED = set("=+−×<>≤≥≠±∼≈⋯")


def mathml_tree(latex: str, display: bool = False) -> ElementTree.Element:
    mathml = markup.mathml(latex, display)
    return ElementTree.fromstring(re.sub(r"&(?!lt|gt|amp)\w+;", lambda name: html.unescape(name[0]), mathml))


def unicode_maths(latex: str) -> str:
    """LaTeX on one line, such as `β̂₁ = Sxy / Sxx`."""
    text = " ".join(_linear(mathml_tree(latex)).split())
    # A sign is not an operator between two things.
    return re.sub(r"(^|[(|=<>×,] ?) ?− ", r"\1−", text).replace("( ", "(").replace("| −", "|−")


def _linear(element: ElementTree.Element) -> str:
    parts = [_linear(child) for child in element]
    match element.tag, parts:
        case "mfrac", [top, bottom]:
            return f"{_grouped(top)} / {_grouped(bottom)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mover", [base, accent]:
            return base + _ACCENTS.get(accent.strip(), accent)
        case "msub" | "munder", [base, below]:
            return base + _script(below, _SUBSCRIPTS, "_")
        case "msup", [base, above]:
            return base + _script(above, _SUPERSCRIPTS, "^")
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, _SUBSCRIPTS, "_") + _script(above, _SUPERSCRIPTS, "^")
        case "mspace", _:
            return " "
        case "mtr", _:
            return " ".join(parts) + "; "
    text = (element.text or "").replace("\u2061", "")
    if element.tag == "mo":
        return f" {text} " if text in _SPACED else ", " if text == "," else text.replace("∑", "Σ")
    return text + "".join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return f"({text})" if " " in text.removeprefix("− ") else text


def _script(text: str, forms: dict[str, str], sign: str) -> str:
    text = text.replace(" ", "")
    if text in ("xx", "xy", "yy"):
        return text
    return "".join(forms[letter] for letter in text) if set(text) <= set(forms) else sign + text


def _inline(node: SyntaxTreeNode) -> str:
    if node.type.startswith("math_"):
        return unicode_maths(node.content).replace(" ", "\u00a0")
    if node.type in ("softbreak", "hardbreak"):
        return " "
    return "".join(map(_inline, node.children)) if node.children else node.content


def _blocks(node: SyntaxTreeNode, width: int) -> Iterator[str]:
    for child in node.children:
        if child.type in ("bullet_list", "ordered_list"):
            items = ("\n".join(_blocks(item, width - 2)) for item in child.children)
            yield "\n".join("- " + item.replace("\n", "\n  ") for item in items)
        elif child.type == "table":
            yield columns(
                [[_inline(cell) for cell in row.children] for part in child.children for row in part.children]
            )
        elif child.type in ("fence", "code_block"):
            yield child.content.rstrip()
        else:
            yield textwrap.fill(_inline(child), width, break_on_hyphens=False).replace("\u00a0", " ")


def plain_text(markdown: str, width: int = 88) -> str:
    return "\n\n".join(_blocks(SyntaxTreeNode(markup.parser().parse(markdown)), width))


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


class Texts:
    """Renders the plain-text templates."""

    def __init__(self, templates: Templates) -> None:
        self.environment = templates.environment(trim_blocks=True, lstrip_blocks=True)
        self.environment.filters |= {
            "markdown": plain_text,
            "formula": unicode_maths,
            "columns": columns,
            "points": points_text,
        }

    def render(self, template: str, **context: Any) -> str:
        return render(self.environment, template, context)
