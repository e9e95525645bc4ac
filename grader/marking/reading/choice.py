"""Boxes that take one of several options: its letter, its text, or both."""

import re
from decimal import Decimal
from functools import lru_cache
from string import ascii_uppercase

from grader.marking.reading.box import Box, Reading, ambiguous, unreadable
from grader.marking.reading.normalise import normalise

# Wordings that mean the same, in an option and in an answer alike.
_SAME = (
    (r"(?<=[a-z])-(?=[a-z]{2})|_", ""),
    (r"!=|<>", "≠"),
    (r"\b(?:fail(?:s|ed|ure)?|unable) to\b|\b(?:do|does|did|can|would|should) ?n[o']?t\b|\bcan'?t\b", "not"),
    (r"\bretain\b", "not reject"),
    (r"\bnull(?: hypothesis)?(?: \(?h ?[0o]\b\)?)?|\bh ?[0o]\b", "h0"),
    (r"^(?:we|i)(?: can| should| would| must)? (?=\w)|\bthe ", ""),
)
_WORD = r"[0-9]*[.,]?[0-9]+|[^\W\d]\w*|[^\s\w.,;:!()\[\]{}*\"']"
_PREAMBLE = r"^(?:(?:the|my) )?(?:(?:answer|ans|option|choice|letter|decision|conclusion)\b(?: is\b)?[ :=]*)+"
_LEVEL = r" at (?:the )?(?:alpha ?= ?)?[0-9.,]+ ?%?(?: significance)?(?: level)?\.?$"
_LETTER = r"[(\[]?([a-z])(?:[)\].:,]+|\s+-(?=\s)|(?=\s)|$)\s*(.*)"

_Words = tuple[str, ...]


def _words(text: str) -> _Words:
    for pattern, replacement in _SAME:
        text = re.sub(pattern, replacement, text)
    return tuple(re.findall(_WORD, text))


@lru_cache(maxsize=256)
def _forms(options: tuple[str, ...]) -> list[tuple[_Words, set[_Words]]]:
    """Each option's words, and the shorter forms by which it may be named."""
    texts = [" ".join(normalise(option).split()) for option in options]
    full = [_words(text) for text in texts]
    forms = []
    for text, words in zip(texts, full, strict=True):
        first_clause = _words(re.split(r"[:;,.] | because | at the | \(", text)[0])
        short = {words, first_clause, words[1:] if words[:1] in (("a",), ("an",)) else words}
        short |= {tuple(word for word in form if word != "h0") for form in short}
        distinctive = tuple(word for word in words if not all(word in other for other in full))
        if all(word.isalpha() and len(word) > 3 for word in distinctive):
            short.add(distinctive)
        forms.append((words, short - {()}))
    return forms


def _named(text: str, options: tuple[str, ...]) -> set[int]:
    """The positions of the options that the text spells out."""
    words, forms = _words(text), list(enumerate(_forms(options)))
    if not words:
        return set()
    if whole := {at for at, (full, _) in forms if "".join(full) == "".join(words)}:
        return whole
    words = _words(re.sub(_LEVEL, "", text))
    spellings = {words, words[:-1] if words[-1:] == ("h0",) else words}
    return {at for at, (_, short) in forms if spellings & short}


def read_choice(typed: str, box: Box) -> Reading:
    options = box.options
    letters = ascii_uppercase[: len(options)]
    advice = f"type one of the letters {', '.join(letters)}."
    text = " ".join(normalise(typed).split())
    if not text:
        return Reading("blank")
    chosen = {at for at, option in enumerate(options) if option.strip() == typed} or _named(text, options)
    if not chosen:
        text = re.sub(_PREAMBLE, "", text)
        chosen = _named(text, options)

    lettered = re.fullmatch(_LETTER, text)
    if lettered and lettered[1].upper() in letters:
        position, rest = letters.index(lettered[1].upper()), lettered[2]
        if not _words(rest):
            chosen = chosen | {position}
        elif not chosen or (not text[1].isspace() and _named(rest, options)):
            if position not in _named(rest, options):
                raise ambiguous(f"This holds more than one option's letter or text; {advice}")
            chosen = {position}

    if len(chosen) == 1:
        (position,) = chosen
        return Reading("value", (Decimal(position + 1),), letter=letters[position:][:1] or str(position + 1))
    if chosen:
        raise ambiguous("This fits more than one option; type its letter followed by its text.")
    words = set(_words(text))
    if "accept" in words and any("reject" in full for full, _ in _forms(options)):
        raise ambiguous(f"A test rejects or does not reject, but never accepts; {advice}")
    related = {"yes", "no", "true", "false"}.union(*(full for full, _ in _forms(options)))
    if words & related or text.isdigit() or (text and set(text.upper()) <= {*letters, *" ,/&+"}):
        raise ambiguous(f"It is not clear which one option this means; {advice}")
    raise unreadable(f"This is not one of the options; {advice}")
