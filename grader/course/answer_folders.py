"""The files in a folder or zip of submissions, and what an LMS's names say about who sent them."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec

from grader.course.answer_times import read_time
from grader.course.identity import Match, Matcher, name_key
from grader.errors import GraderError
from grader.tables import ZIP_ERRORS, decode, over_limit, read_bytes, read_member, require_modest_zip
from grader.tables.files import MAX_EXPANDED_BYTES

MAX_FILES = 500_000
MAX_FORM_BYTES = 1_000_000
MAX_ZIP_DEPTH = 3

FORM_SUFFIXES = (".txt", ".text", ".md", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")

_MOODLE = re.compile(r"([^_]*)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"([^\W\d_][^_]*)(?:_late)?_(\d+)_(?:\d+_|text\.html)", re.IGNORECASE)
_BRIGHTSPACE = re.compile(r"\d+-\d+ - (.+?) - (.+?)(?: - |$)")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})")
_GRADESCOPE_FIELD = re.compile(r"  (?:- |  |):(name|sid|email|created_at): *(.*)")


class Upload(msgspec.Struct, frozen=True):
    """A file. `path` runs from what was given (or a lone file's folder) to the file's own name."""

    source: str
    path: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        stem, _, suffix = self.path[-1].rpartition(".")
        return f".{suffix.lower()}" if stem else ""


class Sender(msgspec.Struct, frozen=True):
    """Who an LMS says handed a file in, and when."""

    text: str
    match: Match
    time: datetime | None = None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class Unpacker:
    """Lists folders and zips, within limits that zips inside them share. Nothing is written to disk."""

    def __init__(self, stack: ExitStack, report: Callable[[str], None]) -> None:
        self._stack = stack
        self._report = report
        self._files = self._bytes = 0

    def folder(self, root: Path) -> Iterator[Upload]:
        """Every file below a folder, in order of name."""

        def unlisted(error: OSError) -> None:
            self._report(f"{error.filename}: cannot be read ({error.strerror}).")

        for folder, folders, names in os.walk(root, onerror=unlisted):
            own = ("instructor", "results") if "students" in folders else ()
            folders[:] = sorted(name for name in folders if not _is_clutter(name) and name not in own)
            here = Path(folder)
            path = (root.absolute().name, *here.parts[len(root.parts) :])
            self._count(str(root), len(names), 0)
            for name in sorted(names):
                if not _is_clutter(name) and (file := here / name).is_file():
                    upload = Upload(str(file), (*path, name), file.stat().st_size, partial(read_bytes, file))
                    yield from self._opened(upload, 1, file)

    def archive(
        self, file: Path | io.BytesIO, source: str, path: tuple[str, ...], depth: int
    ) -> Iterator[Upload]:
        """Every file in a zip, in order of name."""
        try:
            archive = self._stack.enter_context(zipfile.ZipFile(file))
        except ZIP_ERRORS:
            raise GraderError(f"{source}: is not a readable zip file. Download it again.") from None
        uploads, unpacked = [], []
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            names = tuple(name for name in re.split(r"[/\\]", member.filename) if name not in (".", ".."))
            if names and names[-1] and not any(map(_is_clutter, names)):
                name = f"{source}/{'/'.join(names)}"
                read = partial(_unzip, archive, member, name)
                uploads.append(upload := Upload(name, path + names, member.file_size, read))
                # Sheets, scans and oversized forms are never unpacked, so they do not count.
                is_readable_form = is_form(upload) and upload.size <= MAX_FORM_BYTES
                if is_readable_form or upload.suffix in (".zip", ".yml", *TABLE_SUFFIXES):
                    unpacked.append(member)
        require_modest_zip(source, unpacked)
        self._count(source, len(uploads), sum(member.file_size for member in unpacked))
        for upload in uploads:
            yield from self._opened(upload, depth + 1)

    def _opened(self, upload: Upload, depth: int, on_disk: Path | None = None) -> Iterator[Upload]:
        if upload.suffix != ".zip" or depth > MAX_ZIP_DEPTH:
            yield upload
            return
        try:
            # A folder may hold more zips than a process may keep open, so small ones are read whole.
            file = on_disk if on_disk and upload.size > MAX_FORM_BYTES else io.BytesIO(upload.read())
            yield from self.archive(file, upload.source, upload.path, depth)
        except GraderError as error:
            self._report(str(error))

    def _count(self, source: str, files: int, size: int) -> None:
        if self._files + files > MAX_FILES:
            raise over_limit(source, MAX_FILES, "files")
        if self._bytes + size > MAX_EXPANDED_BYTES:
            raise over_limit(source, MAX_EXPANDED_BYTES, "bytes when unpacked")
        self._files += files
        self._bytes += size


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, source: str) -> bytes:
    try:
        return read_member(archive, member)
    except ZIP_ERRORS:
        raise GraderError(f"{source}: is damaged, locked or oddly compressed. Unzip it first.") from None


def is_typed_online(upload: Upload) -> bool:
    """Whether a file is the page in which Moodle or Canvas saves what was typed into its text box."""
    return upload.path[-1].endswith(("onlinetext.html", "_text.html"))


def is_form(upload: Upload) -> bool:
    return upload.suffix in FORM_SUFFIXES or is_typed_online(upload)


def is_receipt(upload: Upload, text: str) -> bool:
    """Whether a file is Blackboard's note on an attempt, which holds any text typed into its box."""
    return "Date Submitted:" in text and bool(_BLACKBOARD.match(upload.path[-1]))


class Senders:
    """Reads the names that Moodle, Canvas, Brightspace, Blackboard and Gradescope give to submissions."""

    def __init__(self, uploads: list[Upload], matcher: Matcher) -> None:
        self._matcher = matcher
        self._gradescope: dict[str, dict[str, str]] = {}
        for upload in uploads:
            if upload.path[-1] == "submission_metadata.yml":
                self._read_gradescope(decode(upload.read(), upload.source))

    def _read_gradescope(self, text: str) -> None:
        """Each submission's time and first submitter. By line, as a YAML parser reads id 0017 as 15."""
        fields: dict[str, str] = {}
        submitters = 0
        for line in text.splitlines():
            if line[:1].isalnum():
                fields, submitters = self._gradescope.setdefault(line.rstrip(": "), {}), 0
            elif field := _GRADESCOPE_FIELD.match(line):
                submitters += line.startswith("  - ")
                if submitters <= 1 or field[1] == "created_at":
                    fields.setdefault(field[1], field[2].strip("'\" "))

    def of(self, upload: Upload) -> Sender | None:
        """From the outermost name that an LMS gave, as students choose the ones inside it."""
        return next(filter(None, map(self._named, upload.path)), None)

    def _named(self, name: str) -> Sender | None:
        matcher = self._matcher
        if fields := self._gradescope.get(name):
            texts = [fields[field] for field in ("email", "sid", "name") if fields.get(field)] or [name]
            text = next((text for text in texts if matcher.find(text).student), texts[0])
            return Sender(text, matcher.find(text), read_time(fields.get("created_at", "")))
        if found := _MOODLE.match(name):
            match = matcher.find_lms_id("moodle", found[2])
            # A group's folder carries the group's number, which may equal a participant's.
            if match.student and name_key(found[1]) in (name_key(match.student.name), "participant"):
                return Sender(found[1], match)
            return Sender(found[1], matcher.find_name(found[1]))
        if found := _BLACKBOARD.match(name):
            # Both the title and the username after it may hold underscores.
            words = found[1].split("_")[-8:]
            matches = (matcher.find_identifier("_".join(words[start:])) for start in range(len(words)))
            match = next((match for match in matches if match.candidates), None) or matcher.find(words[-1])
            return Sender(words[-1], match, read_time(found[2]))
        if found := _BRIGHTSPACE.match(name):
            return Sender(found[1], matcher.find(found[1]), read_time(found[2]))
        if found := _CANVAS.match(name):
            match = matcher.find_lms_id("canvas", found[2])
            return Sender(found[1], match if match.student else matcher.find_name(found[1]))
        return None
