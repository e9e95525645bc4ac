"""Keeps the choice questions of unreleased graded work out of practice."""

from functools import lru_cache

from django.utils import timezone

from grader.practice.catalogue import Catalogue, Choices, choices_in
from grader.web import site
from grader.web.homework.models import Assignment, Selection
from grader.web.homework.papers import rules_in
from grader.web.homework.timetable import unopened, unreleased

Held = tuple[type[Assignment | Selection], int]


def open_catalogue() -> Catalogue:
    """Asks the database each time, as any worker may have set or released work."""
    now = timezone.now()
    held = frozenset(
        (found.model, number)
        for found in (unreleased(now), unopened(now))
        for number in found.values_list("pk", flat=True)
    )
    return _withholding(site.catalogue(), held)


@lru_cache(maxsize=4)
def _withholding(catalogue: Catalogue, held: frozenset[Held]) -> Catalogue:
    return catalogue.withholding(frozenset().union(*(_choices(*each) for each in held)))


@lru_cache(maxsize=4096)
def _choices(table: type[Assignment | Selection], number: int) -> Choices:
    exercises = rules_in(table.objects.get(pk=number).rules).exercises
    return choices_in(part for exercise in exercises for part in exercise.parts)
