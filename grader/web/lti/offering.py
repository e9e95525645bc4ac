"""What an instructor can pick from inside an LMS: bank exercises, or the work set in a served folder."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec import structs

from grader.course.record import Record
from grader.errors import GraderError
from grader.exercise.loading import BANK, load_problem_set
from grader.practice.catalogue import easiest_first
from grader.web import site

MOST_EXERCISES = 10
_bank = cache(easiest_first)


class Offer(NamedTuple):
    value: str
    title: str
    level: str = ""
    minutes: int | None = None


def _folders() -> dict[str, Record]:
    return {f"folder:{identity[:16]}": record for identity, record in site.folders().items()}


def topics() -> dict[str, list[Offer]]:
    """The folders come first, under no topic."""
    found: dict[str, list[Offer]] = defaultdict(list)
    for value, record in _folders().items():
        found[""].append(Offer(value, record.title))
    for each in _bank():
        found[each.topic].append(Offer(each.name, each.title, each.level, each.minutes))
    return found


def record_of(chosen: Sequence[str], title: str) -> Record:
    """With no students and no seed. What is chosen is looked up by name, and never opened as a path."""
    folders, names = _folders(), list(dict.fromkeys(chosen))
    if len(names) == 1 and names[0] in folders:
        record = folders[names[0]]
        return structs.replace(record, seed="", title=title or record.title)
    if not 1 <= len(names) <= MOST_EXERCISES or not set(names) <= {each.name for each in _bank()}:
        raise GraderError(
            f"Tick from 1 to {MOST_EXERCISES} exercises, or one prepared assignment on its own."
        )
    problem_set = load_problem_set(BANK / f"{name}.yaml" for name in names)
    return Record(seed="", title=title or problem_set.title, exercises=problem_set.exercises)
