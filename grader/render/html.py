"""Self-contained HTML pages, with maths as MathML."""

import base64
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from grader.exercise import markup
from grader.exercise.templates import Templates, render
from grader.exercise.variables import plain
from grader.render.working import Step

SHORT_TABLE = 6
MOST_ROWS_IN_A_BLOCK = 25
BLOCKS_ACROSS = 3
MOST_REMEMBERED = 32
# Sentences, with or without maths, that no other Markdown rule can touch.
# Most wording that differs between students is like this.
_PLAIN_MATHS = re.compile(r"(?<![\d²$])\$(?! )([ -#%-~]+)(?<![ \\])\$(?![\d²$])")
_PLAIN_PROSE = re.compile(r"(?:[^\W_]++|[ ,.;:'()%?/=−²£°-]|(?<! )\n(?=[^\W\d_]))++")
_STARTS_A_LIST = re.compile(r"[ -]|\d+[.)](\s|$)")
_MINUS = re.compile(r"(?<![\w)])-(?=\d)")

Maths = Callable[[str, bool], str]


class HtmlMarkdown:
    """Markdown as HTML; `maths(latex, is_display)` writes each formula."""

    def __init__(self, maths: Maths = markup.mathml) -> None:
        self._maths = maths
        self._renderer = MarkdownIt().renderer
        for kind in ("math_inline", "math_inline_double", "math_block"):
            self._renderer.rules[kind] = self._formula  # type: ignore[attr-defined]
        self.block = lru_cache(maxsize=2048)(self._block)

    def _formula(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return self._maths(tokens[index].content, tokens[index].type != "math_inline")

    def _block(self, text: str) -> Markup:
        pieces = _PLAIN_MATHS.split(text)
        if _PLAIN_PROSE.fullmatch("x".join(pieces[::2])) and not _STARTS_A_LIST.match(text):
            pieces[1::2] = [self._maths(latex, False) for latex in pieces[1::2]]
            return Markup(f"<p>{''.join(pieces)}</p>\n")
        parser = markup.parser()
        return Markup(self._renderer.render(parser.parse(text), parser.options, {}))

    def inline(self, text: str) -> Markup:
        """Without the paragraph around it, where there is just one."""
        html = str(self.block(text))
        return Markup(
            html[3:-5]
            if html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>\n")
            else html
        )

    def formula(self, latex: str) -> Markup:
        return Markup(self._maths(latex, False))

    def step(self, step: Step) -> Markup:
        # The empty group keeps the spacing of an operator that starts a piece.
        first, *rest = step.pieces
        pieces = [rf"\displaystyle {first}", *[rf"\displaystyle {{}}{piece}" for piece in rest]]
        return Markup(" ".join([self._maths(piece, False) for piece in pieces]))


def with_minus(text: str) -> str:
    return _MINUS.sub("−", text)


def table_blocks(rows: Sequence[tuple[str, ...]]) -> list[Sequence[tuple[str, ...]]]:
    """A long table cut into blocks that stand side by side."""
    if len(rows) <= SHORT_TABLE:
        return [rows]
    size = min(
        max(-(-len(rows) // BLOCKS_ACROSS), min(-(-len(rows) // 2), SHORT_TABLE)), MOST_ROWS_IN_A_BLOCK
    )
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _table_body(rows: Sequence[tuple[str, ...]]) -> Markup:
    # The cells are numbers that we formatted, and a template's loop over them is slow.
    body = "".join(f'<tr><th scope="row">{row}</th><td>{x}</td><td>{y}</td></tr>' for row, x, y in rows)
    return Markup(body.replace(">-", ">−"))


def _csv_address(text: str) -> str:
    return "data:text/csv;charset=utf-8;base64," + base64.b64encode(text.encode()).decode()


def points_text(points: float) -> str:
    return plain(round(points, 2))


class Pages:
    """Renders the HTML templates. Whatever is inserted stays text."""

    def __init__(self, templates: Templates, maths: Maths = markup.mathml) -> None:
        markdown = HtmlMarkdown(maths)
        self.environment = templates.environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        self.environment.filters |= {
            "markdown": markdown.block,
            "inline": markdown.inline,
            "formula": markdown.formula,
            "step": markdown.step,
            "minus": with_minus,
            "points": points_text,
            "table_blocks": table_blocks,
            "table_body": _table_body,
            "csv_address": _csv_address,
            "remembered": lru_cache(maxsize=MOST_REMEMBERED),
            "stylesheet": cache(lambda name: Markup((templates.source(name) or "").replace("</", r"<\/"))),
        }

    def render(self, template: str, **context: Any) -> str:
        return render(self.environment, template, context)
