"""What every LMS export shares: one question for each variant, its gaps, and the line that names it."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.course.progress import Progress, in_groups, silent
from grader.course.record import Record
from grader.exercise.blueprint import Blueprint
from grader.exercise.variant import Variant
from grader.render.problem import Presenter, Problem
from grader.render.solution import Solver, WorkedSolution

_GAP_NAMES = {"interval": ("lower", "upper"), "equation": ("intercept", "slope")}


class Item(NamedTuple):
    """One question of a quiz. It says nothing of the student for whom the variant was drawn."""

    variant: Variant
    problem: Problem
    solution: WorkedSolution


def items(record: Record, blueprint: Blueprint, progress: Progress = silent) -> Iterator[Item]:
    """Each variant of one exercise, made a few at a time so that memory stays flat."""
    place = [exercise.name for exercise in record.exercises].index(blueprint.name)
    presenter = Presenter(blueprint)
    solver = Solver(presenter)
    variants = [enrolled.variants[place] for enrolled in record.students]
    for group in in_groups(variants, f"Exporting {blueprint.name}", progress):
        yield from map(Item, group, presenter.problems(group), solver.solutions(group))


def variant_line(code: str) -> str:
    """The plain text that starts each question. `grader grade` looks for it in a quiz's download."""
    return f"Variant {code}."


def gap_names(kind: str) -> tuple[str, ...]:
    """A name for each box of a part, in the order of its key. A part's only box has no name."""
    return _GAP_NAMES.get(kind, ("",))
