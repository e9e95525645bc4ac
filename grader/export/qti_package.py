"""What Canvas's QTI 1.2 and QTI 2.1 share: a zip of XML, with plots and data as files of their own."""

import base64
import os
import re
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import sha256
from typing import Any, BinaryIO, Self

from markupsafe import Markup

from grader.course.record import Record
from grader.exercise.templates import Templates
from grader.export.archive import Archive
from grader.export.question import DATA_LINK, NOT_IN_XML, PLOT
from grader.render.html import Maths, Pages

# Half as fine again as a CSS pixel: sharp enough on a phone, and 20 to 30 kB a plot.
PIXELS_PER_INCH = 144
# Enough to keep the painters busy while the next group's solutions are worked out.
MOST_PLOTS_WAITING = 128

_AS_PAGE = '#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes("{}"), format: "svg")'


def package_ident(record: Record) -> str:
    """Differs between assignments, as an import overwrites what has the same ident. Late students keep it."""
    codes = " ".join(variant.code for variant in record.students[0].variants)
    return "g" + sha256(f"{record.title} {codes}".encode()).hexdigest()[:16]


class Package:
    """Use it in a `with` block. Plots take most of the time, so other threads draw them meanwhile."""

    def __init__(self, file: BinaryIO, templates: Templates, maths: Maths) -> None:
        self.archive = Archive(file)
        self.pages = Pages(templates, maths)
        self._painters = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
        self._painter = threading.local()
        self._waiting: deque[tuple[str, Future[bytes]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.archive, self._painters:
            self._store_plots(0)

    def _store_plots(self, left_waiting: int) -> None:
        while len(self._waiting) > left_waiting:
            path, png = self._waiting.popleft()
            self.archive.add(path, png.result())

    def render(self, template: str, **context: Any) -> str:
        return NOT_IN_XML.sub("", self.pages.render(template, **context))

    def add(self, name: str, template: str, **context: Any) -> None:
        self.archive.add(name, self.render(template, **context))

    def with_media(self, page: str, name: str) -> tuple[Markup, list[str]]:
        """The page with links in place of its plots and data, and the files that were added for them.

        Students can reach these files, so give this a question and never a solution.
        """
        files: list[str] = []

        def new_file(suffix: str) -> str:
            files.append(f"media/{name}{f'-{len(files) + 1}' * bool(files)}.{suffix}")
            return files[-1]

        def data(found: re.Match[str]) -> str:
            self.archive.add(path := new_file("csv"), base64.b64decode(found[2]))
            return f'href="{path}"'

        def plot(found: re.Match[str]) -> str:
            self._waiting.append((path := new_file("png"), self._painters.submit(self._png, found[0])))
            self._store_plots(MOST_PLOTS_WAITING)
            return f'<img src="{path}" alt="{found[1]}" {found[2]} />'

        return Markup(PLOT.sub(plot, DATA_LINK.sub(data, page))), files

    @staticmethod
    def length_with_links(page: str, link_length: int) -> int:
        """How long the page will be after `with_media`, if a link takes so many characters."""
        link = " " * link_length
        return len(DATA_LINK.sub(link, PLOT.sub(lambda found: link + found[1], page)))

    def _png(self, svg: str) -> bytes:
        if not hasattr(self._painter, "compiler"):
            import typst

            self._painter.compiler = typst.Compiler()
        # As a string in the source, since Typst builds its library afresh for new `sys_inputs`.
        page = _AS_PAGE.format(svg.replace("\\", "\\\\").replace('"', '\\"'))
        png: bytes = self._painter.compiler.compile(page.encode(), format="png", ppi=PIXELS_PER_INCH)
        return png


def file_stem(exercise: str, code: str) -> str:
    """Plain ASCII, as links are decoded and matched loosely."""
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', exercise).strip('-')[:40] or 'data'}-{code}"
