"""Maths for a terminal that lacks its signs, where β̂₁ = −4 would otherwise read ??? = ?4."""

import unicodedata

_SIGNS = {"−": "-", "\u0302": "^", "\u0304": "bar", "√": "sqrt", "Σ": "sum ", "⋯": "...", "∼": "~"}


def spelled_out(error: UnicodeError) -> tuple[str, int]:
    """A handler for `codecs`, which gives beta^1 = -4."""
    assert isinstance(error, UnicodeEncodeError)
    letters = unicodedata.normalize("NFKD", error.object[error.start : error.end])
    return "".join(map(_spelled, letters)), error.end


def _spelled(letter: str) -> str:
    name = unicodedata.name(letter, "")
    greek = name.split()[-1].lower() if name.startswith("GREEK") else ""
    return letter if letter.isascii() else _SIGNS.get(letter) or greek or "?"
