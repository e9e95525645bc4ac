"""A mark, with its reason."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["correct", "follow-through", "wrong", "blank", "unreadable"]


class Mark(Struct, frozen=True, kw_only=True, gc=False):
    exercise: str
    part: str
    typed: str
    read_as: str
    verdict: Verdict
    mistakes: tuple[str, ...] = ()
    points: float
    max_points: float
    # Markdown. It never states the key, though a hint can lead to it.
    reason: str
