"""Tagged PDFs from the Typst templates. A template gets its content as JSON, and can read no other file."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import typst

from grader.errors import GraderError
from grader.exercise.templates import Templates

STAND_IN = "\ufffd"
_BUILT_IN = ("markup.typ", "page.typ", "sheet.typ", "key.typ")
_TRIAL = "trial"
# PDF/UA forbids the box that stands for a missing glyph, so this compiles only if the text can be set.
_TRIAL_SOURCE = '#import "page.typ": fonts\n#set document(title: "-")\n#text(font: fonts, sys.inputs.content)'
_BEYOND_ASCII = re.compile(r"[A-Za-z]?[^\x00-\x7f]+")


class Typeset(NamedTuple):
    pdf: bytes
    missing: frozenset[str]
    """Characters that no font has. `STAND_IN` is printed for each."""


class Typesetter:
    """Use `Typesetter.open`. Several threads can share one."""

    def __init__(self, root: Path) -> None:
        self._root, self._fonts = root, typst.Fonts()
        self._idle: SimpleQueue[typst.Compiler] = SimpleQueue()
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
            letters = _letters(run[0].replace("\ufeff", ""))
            lacking = {letter for letter in letters if not letter.isascii() and not self._has_glyphs(letter)}
            missing.update(lacking)
            # A leading ASCII letter may be the end of a JSON escape, and has to stay.
            return "".join(
                letter[0] * letter[0].isascii() + STAND_IN if letter in lacking else letter
                for letter in letters
            )

        try:
            text = _BEYOND_ASCII.sub(printable, msgspec.json.encode(content).decode())
            return Typeset(self._compile(template, text), frozenset(missing))
        except typst.TypstError as error:
            place = re.search(r"[\w-]+\.typ:\d+", error.diagnostic)
            raise GraderError(
                f"In the template {place[0] if place else template}: {error.message}. {' '.join(error.hints)}"
            ) from error

    def _try_glyphs(self, letter: str) -> bool:
        try:
            self._compile(_TRIAL, letter)
        except typst.TypstError as error:
            if error.message.startswith("PDF/UA"):
                return False
            raise
        return True

    def _compile(self, template: str, content: str) -> bytes:
        try:
            compiler = self._idle.get_nowait()
        except Empty:
            compiler = typst.Compiler(root=self._root, font_paths=self._fonts)
        try:
            pdf = compiler.compile(
                self._root / template, sys_inputs={"content": content}, pdf_standards="ua-1", root=self._root
            )
        finally:
            self._idle.put(compiler)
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
