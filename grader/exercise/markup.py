"""Markdown with $LaTeX$: the one form in which all wording is written and stored."""

import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.errors import GraderError

_SPECIAL = re.compile(r"[\\$*_\[\]<>`&|]")
_to_mathml = LatexToMathML(fancy_error=False).convert_with_local_state


def escape(text: str) -> str:
    """Keep someone's text from being read as Markdown or maths."""
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def parser() -> MarkdownIt:
    """Raw HTML stays text, images are off as pages load nothing, and `$5 and $10` is not maths."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return markdown.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True, allow_labels=False
    )


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    try:
        return _to_mathml(latex, displaystyle=display)
    except LatexError as error:
        raise GraderError(f"cannot typeset ${latex.strip()}$: {error}") from error


def require_valid_maths(markdown: str) -> None:
    for block in parser().parse(markdown):
        for token in (block, *(block.children or ())):
            if token.type.startswith("math_"):
                mathml(token.content)
