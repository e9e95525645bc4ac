"""Zip files for other systems. The same content gives the same bytes, on any platform."""

import shutil
import stat
import zipfile
from typing import IO, BinaryIO, Self

_UNIX = 3


class Archive:
    def __init__(self, file: BinaryIO) -> None:
        self._zip = zipfile.ZipFile(file, "w")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def add(self, name: str, content: str | bytes, *, executable: bool = False) -> None:
        if executable and isinstance(content, str):
            # A carriage return after `#!/bin/bash` stops the script from starting.
            content = content.replace("\r\n", "\n")
        self._zip.writestr(_entry(name, 0o755 if executable else 0o644), content)

    def copy(self, name: str, source: IO[bytes]) -> None:
        """Add all that was written to a temporary file."""
        entry = _entry(name, 0o644)
        entry.file_size = source.tell()
        source.seek(0)
        with self._zip.open(entry, "w") as member:
            shutil.copyfileobj(source, member)


def _entry(name: str, mode: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | mode) << 16
    entry.compress_type = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
    return entry
