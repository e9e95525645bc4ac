"""How a long job tells its caller how far it has got."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

# Called with what is being done, how many students are done, and how many there are.
Progress = Callable[[str, int, int], None]
Item = TypeVar("Item")

STUDENTS_AT_A_TIME = 250


def silent(task: str, done: int, total: int) -> None:
    """Report nothing."""


def in_groups(
    items: Sequence[Item], task: str, progress: Progress, size: int = STUDENTS_AT_A_TIME
) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), size):
        progress(task, start, len(items))
        yield items[start : start + size]
    if items:
        progress(task, len(items), len(items))
