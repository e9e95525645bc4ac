"""What every LMS export shares: one question for each variant, and the line that names it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from grader.course.progress import Progress, in_groups, silent
from grader.course.record import Record
from grader.course.workers import made_in_groups
from grader.exercise.blueprint import Blueprint
from grader.exercise.variant import Variant
from grader.render.problem import Presenter, Problem
from grader.render.solution import Solver, WorkedSolution

# Our pages hold their plots and data inline. A quiz needs them as files.
PLOT = re.compile(r'<svg [^>]*?aria-label="([^"]*)" (width="[^"]*")(?:[^<]++|<(?!/svg>))*+</svg>')
DATA_LINK = re.compile(r'download="([^"]*)" href="data:text/csv;[^",]*base64,([^"]*)"')
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Item(NamedTuple):
    """One question of a quiz. It says nothing of the student for whom the variant was drawn."""

    variant: Variant
    problem: Problem
    solution: WorkedSolution


class _Source:
    """Makes the items of one exercise."""

    def __init__(self, record: Record, blueprint: Blueprint, *, exact_typing: bool = False) -> None:
        place = [exercise.name for exercise in record.exercises].index(blueprint.name)
        self.variants = [enrolled.variants[place] for enrolled in record.students]
        self.task = f"Exporting {blueprint.name}"
        self._presenter = Presenter(blueprint, exact_typing=exact_typing)
        self._solver = Solver(self._presenter)

    def items(self, variants: Sequence[Variant]) -> Iterator[Item]:
        return map(Item, variants, self._presenter.problems(variants), self._solver.solutions(variants))


def items(
    record: Record, blueprint: Blueprint, progress: Progress = silent, *, exact_typing: bool = False
) -> Iterator[Item]:
    """Each variant of one exercise, made a few at a time so that memory stays flat."""
    source = _Source(record, blueprint, exact_typing=exact_typing)
    for group in in_groups(source.variants, source.task, progress):
        yield from source.items(group)


def write_items(
    record: Record, blueprint: Blueprint, text_of: Callable[[Item], str], file: BinaryIO, progress: Progress
) -> None:
    """Write the text of each of `items` in order, using every core. `text_of` may run in another process."""
    source = _Source(record, blueprint)

    def piece(variants: Sequence[Variant]) -> bytes:
        return "".join(map(text_of, source.items(variants))).encode()

    file.writelines(made_in_groups(piece, source.variants, source.task, progress))


def variant_line(code: str) -> str:
    """The plain text that starts each question. `grader grade` looks for it in a quiz's download."""
    return f"Variant {code}."
