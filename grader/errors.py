"""The one exception that users see, and help with their spelling."""

from collections.abc import Iterable
from difflib import get_close_matches


class GraderError(Exception):
    """Bad input. The message names the file, the place and the fix."""


def suggestion(word: str, choices: Iterable[str], cutoff: float = 0.5) -> str:
    """A sentence offering the closest choice, with a space before it, or nothing."""
    spellings = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.strip()[:100].casefold(), spellings, n=1, cutoff=cutoff)
    return f" Did you mean {spellings[nearest[0]]!r}?" if nearest else ""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest of `choices`, or lists them."""
    listed = list(dict.fromkeys(choices))
    return suggestion(word, listed, cutoff=0.6).lstrip() or f"Choose from: {', '.join(listed)}."
