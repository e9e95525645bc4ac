"""An assignment on paper: each student's sheet, one file of them all, and a key for marking by hand."""

import io
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TypeVar

from pypdfium2 import PdfDocument

from grader.course.documents import Documents
from grader.course.folder import Change, Folder
from grader.course.printed_key import key_content
from grader.course.printed_sheet import Content, Sheets
from grader.course.progress import Progress, in_groups, silent
from grader.course.record import Enrolled, Record
from grader.errors import GraderError
from grader.render.pdf import STAND_IN, Typeset, Typesetter

KEY_FILE = "instructor/key.pdf"
# A file of sheets is put together in memory, and again whenever a student joins it.
STUDENTS_IN_A_FILE = 1_000
MOST_TABLE_ROWS = 2_000
MOST_THREADS = 4
MOST_NAMED = 50
STUDENTS_AT_A_TIME = 50
# Typst holds all of a document in memory, so the key is set this many answers at a time.
ANSWERS_AT_A_TIME = 1_500

Item = TypeVar("Item")
Result = TypeVar("Result")


def sheet_file(enrolled: Enrolled) -> str:
    return f"students/{enrolled.folder}/sheet.pdf"


def class_files(record: Record) -> dict[str, Sequence[Enrolled]]:
    """The files that hold every sheet, with the students in each."""
    size = STUDENTS_IN_A_FILE
    return {
        f"instructor/sheets{f'-{number}' * (number > 1)}.pdf": record.students[start : start + size]
        for number, start in enumerate(range(0, len(record.students), size), 1)
    }


def write_pdfs(
    folder: Folder, change: Change, before: Record, record: Record, progress: Progress = silent
) -> list[str]:
    """Write the PDFs that are missing or out of date, and return warnings."""
    printed = class_files(before) if record.paper == before.paper else {}
    due = {
        name: students
        for name, students in class_files(record).items()
        if students != printed.get(name) or not all(map(folder.has, (name, *map(sheet_file, students))))
    }
    if not due and folder.has(KEY_FILE):
        return []
    documents = Documents(record)
    _require_printable(documents)
    with Typesetter.open(documents.templates) as typesetter:
        warnings = _write_sheets(folder, change, before, documents, typesetter, due, progress)
        _write_key(change, documents, typesetter, progress)
    return warnings


def rewrite_key(change: Change, record: Record) -> None:
    """Bring the printed key up to date with new points or tolerances."""
    documents = Documents(record)
    with Typesetter.open(documents.templates) as typesetter:
        _write_key(change, documents, typesetter, silent)


def _require_printable(documents: Documents) -> None:
    for blueprint in documents.blueprints:
        if blueprint.shows("table") and blueprint.largest_n > MOST_TABLE_ROWS:
            raise GraderError(
                f"{blueprint.name}: a printed table can have {MOST_TABLE_ROWS:,} rows, not "
                f"{blueprint.largest_n:,}. In `show`, put file in place of table, or build without --pdf."
            )


def _write_sheets(
    folder: Folder,
    change: Change,
    before: Record,
    documents: Documents,
    typesetter: Typesetter,
    files: dict[str, Sequence[Enrolled]],
    progress: Progress,
) -> list[str]:
    record, sheets = documents.record, Sheets(documents)
    everyone = [each for students in files.values() for each in students]
    contents = (
        content
        for group in in_groups(everyone, "Printing sheets", progress, STUDENTS_AT_A_TIME)
        for content in sheets.contents(group)
    )

    def typeset(content: Content) -> tuple[Content, Typeset]:
        return content, typesetter.typeset("sheet.typ", content)

    def is_as_issued(name: str, content: Content) -> bool:
        return (folder.path / name).read_bytes() == typeset(content | {"paper": before.paper})[1].pdf

    lacking: dict[str, frozenset[str]] = {}
    kept = []

    def write_own(enrolled: Enrolled, content: Content, sheet: Typeset) -> None:
        if sheet.missing:
            lacking[enrolled.student.id] = sheet.missing
        # A sheet that is there may hold a student's work, so only an untouched one gets new paper.
        if not folder.has(name := sheet_file(enrolled)):
            change.write(name, sheet.pdf)
        elif before.paper not in (None, record.paper):
            if is_as_issued(name, content):
                change.write(name, sheet.pdf)
            else:
                kept.append(str(folder.path / name))

    with closing(_in_threads(typeset, contents)) as made:
        for name, students in files.items():
            with _joined(change, name) as joined:
                for enrolled, (content, sheet) in zip(students, made, strict=False):
                    write_own(enrolled, content, sheet)
                    _append(joined, sheet.pdf)
                    if len(joined) % 2:
                        # The back of this page stays blank, so that the next student starts on fresh paper.
                        joined.new_page(*joined.get_page_size(len(joined) - 1)).close()
    advice = (
        "changed since printing, and so kept the old paper size. To replace one, delete it and build again."
    )
    return _font_warnings(lacking, len(everyone)) + ([f"{_some(kept)}: {advice}"] if kept else [])


def _write_key(change: Change, documents: Documents, typesetter: Typesetter, progress: Progress) -> None:
    record = documents.record
    size = max(1, ANSWERS_AT_A_TIME // len(record.parts))
    with _joined(change, KEY_FILE) as joined:
        for group in in_groups(record.students, "Printing the key", progress, size):
            content = key_content(documents, group, len(joined))
            _append(joined, typesetter.typeset("key.typ", content).pdf)


@contextmanager
def _joined(change: Change, name: str) -> Iterator[PdfDocument]:
    with closing(PdfDocument.new()) as joined:
        yield joined
        # Written by us and not by PDFium, so that a full disk is an ordinary error.
        joined.save(content := io.BytesIO())
    change.write(name, content.getvalue())


def _append(joined: PdfDocument, pdf: bytes) -> None:
    with closing(PdfDocument(pdf)) as pages:
        joined.import_pages(pages)


def _in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """Like `map`, working only a few items ahead. Typst has threads of its own, so it cannot be forked."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    started: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def _some(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")


def _font_warnings(lacking: dict[str, frozenset[str]], class_size: int) -> list[str]:
    if not lacking:
        return []
    shared = frozenset.intersection(*lacking.values()) if len(lacking) == class_size > 1 else frozenset()
    places = {"every sheet": shared} | {
        f"the sheet of {whose}": own - shared for whose, own in lacking.items()
    }
    found = [
        f"{' '.join(sorted(map(_shown, letters)))} on {place}" for place, letters in places.items() if letters
    ]
    return [
        f"No installed font can print {_some(found)}. Each prints as {STAND_IN}. Install a font that has "
        "them, such as one of the Noto fonts, then delete those sheet.pdf files and build again."
    ]


def _shown(letter: str) -> str:
    return letter if letter.isprintable() else f"U+{ord(letter[0]):04X}"
