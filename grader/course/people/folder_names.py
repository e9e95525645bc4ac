"""A folder name for each student id that is safe and distinct on Linux, macOS and Windows."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from hashlib import sha256

_SAFE = re.compile(r"[^\W_](?:[\w@.+-]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


def _as_compared(name: str) -> str:
    return unicodedata.normalize("NFKC", name).upper().casefold()


def _encodable(name: str) -> str:
    """Without the letters that this locale's file names cannot have."""
    encoding = sys.getfilesystemencoding()
    return name.encode(encoding, "ignore").decode(encoding)


def folder_names(ids: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """An ordinary id is its own name. Any other keeps its letters and gains a fingerprint."""
    used = set(map(_as_compared, taken))
    names = []
    for student in ids:
        name, salt = student, 0
        while (
            not _SAFE.fullmatch(name)
            or _encodable(name) != name
            or _WINDOWS_DEVICE.fullmatch(_as_compared(name))
            or _as_compared(name) in used
        ):
            letters = re.sub(r"[\W_]+", "-", _encodable(student))[:40].strip("-") or "student"
            name, salt = f"{letters}-{sha256(f'{salt}{student}'.encode()).hexdigest()[:8]}", salt + 1
        used.add(_as_compared(name))
        names.append(name)
    return names
