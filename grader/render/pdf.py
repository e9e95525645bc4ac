"""Tagged PDFs from the Typst templates. A template gets its content as JSON, and can read no other file."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec
import typst

from grader.errors import GraderError
from grader.exercise.templates import Templates

STAND_IN = "\ufffd"
_BUILT_IN = ("markup.typ", "page.typ", "sheet.typ", "key.typ")
_TRIAL = "trial"
_TRIAL_SOURCE = """#import "page.typ": fonts
#set document(title: "-")
#text(font: fonts, read(sys.inputs.content))"""
# Typst keeps each document's layout for some more compiles. Empty ones push a large document out.
_COMPILES_REMEMBERED, _LARGE_PDF_BYTES = 11, 200_000
_NO_GLYPH = re.compile(r'the text `"(.*?)"` could not be displayed')
_BEYOND_ASCII = re.compile(r"[A-Za-z0-9#*]?[^\x00-\x7f]+")
# Invisible marks that come with pasted text. PDF/UA refuses them, or they would reorder what follows.
_PASTED_MARKS = dict.fromkeys([0xFEFF, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])


class Typeset(NamedTuple):
    pdf: bytes
    missing: frozenset[str]
    """Characters that no font has, and that are printed as `STAND_IN`."""


class Typesetter:
    """Use `Typesetter.open`. Several threads can share one."""

    def __init__(self, root: Path) -> None:
        self._root, self._fonts = root, typst.Fonts()
        self._compilers: dict[tuple[str, str], typst.Compiler] = {}
        self._has_glyphs = lru_cache(maxsize=None)(self._try_glyphs)

    @classmethod
    @contextmanager
    def open(cls, templates: Templates) -> Iterator["Typesetter"]:
        with TemporaryDirectory(prefix="grader-") as folder:
            root = Path(folder)
            own = (name for name in templates.overrides if name.endswith(".typ") and Path(name).name == name)
            for name in {*_BUILT_IN, *own}:
                (root / name).write_text(templates.source(name) or "", encoding="utf-8")
            (root / _TRIAL).write_text(_TRIAL_SOURCE, encoding="utf-8")
            yield cls(root)

    def typeset(self, template: str, content: Mapping[str, object]) -> Typeset:
        missing: set[str] = set()

        def printable(run: re.Match[str]) -> str:
            letters = _letters(run[0].translate(_PASTED_MARKS))
            lacking = {letter for letter in letters if not letter.isascii() and not self._has_glyphs(letter)}
            missing.update(lacking)
            # A leading ASCII letter may be the end of a JSON escape, and has to stay.
            return "".join(
                letter[0] * letter[0].isascii() + STAND_IN if letter in lacking else letter
                for letter in letters
            )

        text = _BEYOND_ASCII.sub(printable, msgspec.json.encode(content).decode())
        try:
            pdf, more = self._set(template, text)
        except typst.TypstError as error:
            place = re.search(r"[\w-]+\.typ:\d+", error.diagnostic.partition("error:")[2])
            raise GraderError(
                f"In the template {place[0] if place else template}: {error.message}. {' '.join(error.hints)}"
            ) from error
        if len(pdf) > _LARGE_PDF_BYTES:
            for _ in range(_COMPILES_REMEMBERED):
                self._set(_TRIAL, "")
        return Typeset(pdf, more.union(missing))

    def _try_glyphs(self, letter: str) -> bool:
        return not self._set(_TRIAL, letter).missing

    def _set(self, template: str, content: str) -> Typeset:
        """As PDF/UA, whose checks find text with no font. Some Arabic cannot meet it, but is still tagged."""
        try:
            return Typeset(self._compile(template, content, ["ua-1"]), frozenset())
        except typst.TypstError as error:
            if not error.message.startswith("PDF/UA"):
                raise
            missing = frozenset(filter(None, _NO_GLYPH.findall(error.diagnostic)))
            return Typeset(self._compile(template, content, []), missing)

    def _compile(self, template: str, content: str, standards: list[Any]) -> bytes:
        # Content goes in a file, as new `sys_inputs` would void all that Typst remembers of the last sheet.
        name = f"{threading.get_ident()}.json"
        (self._root / name).write_bytes(content.encode())
        if (template, name) not in self._compilers:
            self._compilers[template, name] = typst.Compiler(
                self._root / template, self._root, self._fonts, sys_inputs={"content": name}
            )
        pdf = self._compilers[template, name].compile(pdf_standards=standards)
        assert isinstance(pdf, bytes)
        return pdf


def _letters(text: str) -> list[str]:
    """Each character with its accents, which must all come from one font."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters
