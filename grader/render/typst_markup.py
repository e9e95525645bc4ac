"""Markdown as a tree for `markup.typ`. Text is only ever a string in it, so it cannot act as Typst."""

import re
import unicodedata
from functools import lru_cache

from markdown_it.tree import SyntaxTreeNode

from grader.exercise import markup
from grader.render.typst_maths import Node, formula

_CLICKABLE = re.compile(r"(https?://|mailto:).{,2000}", re.IGNORECASE)


@lru_cache(maxsize=2048)
def printed(markdown: str) -> Node:
    return _children(SyntaxTreeNode(markup.parser().parse(markdown)))


def _children(node: SyntaxTreeNode) -> Node:
    return ("row", *map(_node, node.children))


def _node(node: SyntaxTreeNode) -> Node:
    match node.type:
        case "text":
            return node.content
        case "softbreak":
            return " "
        case "hardbreak" | "hr":
            return (node.type,)
        case "paragraph" | "heading":
            return (node.type, _children(node), _reads_leftwards(node.children[0].content))
        case "em" | "strong" | "blockquote":
            return (node.type, _children(node))
        case "code_inline":
            return ("code", node.content, False)
        case "fence" | "code_block":
            return ("code", node.content.rstrip("\n"), True)
        case "math_inline" | "math_inline_double" | "math_block":
            return formula(node.content, node.type != "math_inline")
        case "bullet_list" | "ordered_list":
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            return ("list", [_children(item) for item in node.children], start)
        case "table":
            rows = [row.children for section in node.children for row in section.children]
            sides = [str(cell.attrs.get("style", "left")).removeprefix("text-align:") for cell in rows[0]]
            return ("table", [[_children(cell) for cell in row] for row in rows], sides)
        case "link":
            return _link(node)
    return _children(node)


def _link(node: SyntaxTreeNode) -> Node:
    """Paper cannot be clicked, so the address is printed too."""
    address, words = str(node.attrs["href"]), _children(node)
    is_spelt_out = node.markup == "autolink" or words == ("row", address)
    shown = ("link", words, address) if _CLICKABLE.fullmatch(address) else words
    return shown if is_spelt_out or not address else ("row", shown, f" ({address})")


def _reads_leftwards(text: str) -> bool:
    """Whether the first letter is Arabic or Hebrew, say."""
    directions = (unicodedata.bidirectional(letter) for letter in text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
