"""The one exception that users see, and help with their spelling."""

from collections.abc import Iterable
from difflib import get_close_matches


class GraderError(Exception):
    """Bad input. The message names the file, the place and the fix."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or lists them."""
    spellings = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), spellings, n=1):
        return f"Did you mean '{spellings[nearest[0]]}'?"
    return f"Choose from: {', '.join(spellings.values())}."
