"""Keeps the choice questions of unreleased graded work out of practice."""

from functools import lru_cache

from django.utils import timezone
from msgspec import json

from grader.course.record import Record
from grader.practice.catalogue import Catalogue, Choices, choices_in
from grader.web import site
from grader.web.homework.models import Assignment
from grader.web.homework.timetable import unreleased


def open_catalogue() -> Catalogue:
    """Asks the database each time, as any worker may have set or released work."""
    held = unreleased(timezone.now()).values_list("pk", "version")
    return _withholding(site.catalogue(), frozenset(held))


@lru_cache(maxsize=4)
def _withholding(catalogue: Catalogue, held: frozenset[tuple[int, int]]) -> Catalogue:
    return catalogue.withholding(frozenset().union(*(_choices(*each) for each in held)))


@lru_cache(maxsize=4096)
def _choices(assignment: int, version: int) -> Choices:
    """`version` only keys the cache."""
    record = json.decode(Assignment.objects.get(pk=assignment).rules, type=Record)
    return choices_in(part for exercise in record.exercises for part in exercise.parts)
