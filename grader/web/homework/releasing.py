"""When a student may see the solution. On a whole data file it is everybody's solution, in any course."""

from datetime import datetime
from functools import lru_cache

from grader.exercise.schema import ends
from grader.practice.drill import fingerprint
from grader.web.homework import timetable
from grader.web.homework.models import Assignment, Release, Selection, Work
from grader.web.homework.papers import rules_in


def shows_solution(work: Work, now: datetime) -> bool:
    return timetable.is_over(work, now) and is_released(work.assignment, now)


def is_released(assignment: Assignment, now: datetime) -> bool:
    """To the students whose own time is over."""
    if assignment.release == Release.HELD or not timetable.has_ended(assignment, now):
        return False
    if not _whole_files(Assignment, assignment.pk):
        return True
    if Assignment.objects.filter(timetable.running(now), pk=assignment.pk).exists():
        return False
    # Other work may never close, so an instructor has the last word.
    return assignment.release == Release.NOW or not is_set_elsewhere(assignment, now)


def is_set_elsewhere(assignment: Assignment, now: datetime) -> bool:
    """Whether other work that is still open is on the same whole data file."""
    if not (own := _whole_files(Assignment, assignment.pk)):
        return False
    others = Assignment.objects.filter(timetable.running(now)).exclude(pk=assignment.pk)
    # A folder with no login and no date is served only so that an LMS can pick it.
    others = others.exclude(course=None, due=None, instructors=None)
    return any(
        own & _whole_files(found.model, number)
        for found in (others, timetable.unopened(now))
        for number in found.values_list("pk", flat=True)
    )


@lru_cache(maxsize=4096)
def _whole_files(table: type[Assignment | Selection], number: int) -> frozenset[int]:
    return frozenset(
        fingerprint(*each.rows)
        for each in rules_in(table.objects.get(pk=number).rules).exercises
        if each.rows and ends(each.data.n or len(each.rows[0]))[1] >= len(each.rows[0])
    )
