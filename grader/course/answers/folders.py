"""The files in a folder or zip of submissions."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import msgspec

from grader.errors import GraderError
from grader.tables import ZIP_ERRORS, mended, over_limit, read_bytes, read_member, require_modest_zip
from grader.tables.files import MAX_EXPANDED_BYTES

MAX_FILES = 500_000
MAX_FORM_BYTES = 1_000_000
MAX_ZIP_DEPTH = 3

FORM_SUFFIXES = (".txt", ".text", ".md", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")


class Upload(msgspec.Struct, frozen=True):
    """A file. `path` runs from what was given (or a lone file's folder) to the file's own name."""

    source: str
    path: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @classmethod
    def on_disk(cls, file: Path, path: Iterable[str], size: int, read: Callable[[], bytes]) -> "Upload":
        return cls(mended(str(file)), tuple(map(mended, path)), size, read)

    @property
    def suffix(self) -> str:
        stem, _, suffix = self.path[-1].rpartition(".")
        return f".{suffix.lower()}" if stem else ""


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
                    upload = Upload.on_disk(
                        file, (*path, name), file.stat().st_size, partial(read_bytes, file)
                    )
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
