"""Comparing what people type, and quoting it in a message."""

import re
import unicodedata
from collections.abc import Sequence


def fold(text: str) -> str:
    """Text without the differences that people do not see or mean: case, spacing, invisible marks."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]", "", text))
    return " ".join(text.casefold().split())


def quoted(text: str) -> str:
    """Someone's text, short and printable enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def printable(text: str) -> str:
    """Someone's text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def listed(items: Sequence[str], separator: str, most: int) -> str:
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*items[:most], *more])


def mended(name: str) -> str:
    """A file's name or an argument as text that can be stored, even if the locale could not decode it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
