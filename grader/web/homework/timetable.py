"""When a student may submit, and when they may see their score and the solution."""

from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from grader.web.homework.models import Assignment, Release, Terms, Work
from grader.web.homework.papers import paper_of

Stage = Literal["early", "open", "used up", "solved", "closed"]


def local(zone: str, time: datetime | None) -> datetime | None:
    return time and time.astimezone(ZoneInfo(zone))


def deadline(work: Work) -> datetime | None:
    """An extension never brings a date forward."""
    assignment = work.assignment
    if assignment.release == Release.NOW and work.extension:
        return work.extension
    return max(assignment.due, work.extension or assignment.due) if assignment.due else None


def attempts_left(work: Work) -> int:
    return max(0, work.assignment.attempts + work.extra_attempts - work.attempts_used)


def has_ended(terms: Terms, now: datetime) -> bool:
    """For everyone without an extension."""
    return terms.release == Release.NOW or bool(terms.due and terms.due < now)


def is_over(work: Work, now: datetime) -> bool:
    return has_ended(work.assignment, now) and not (work.extension and now <= work.extension)


def stage(work: Work, now: datetime) -> Stage:
    if is_over(work, now):
        return "closed"
    if work.assignment.opens and now < work.assignment.opens:
        return "early"
    # Whatever is reopened later, nobody submits with the solution in hand.
    if work.saw_solution:
        return "solved"
    return "open" if attempts_left(work) else "used up"


def shows_score(work: Work, now: datetime) -> bool:
    return work.assignment.shows_score or (work.assignment.release != Release.HELD and is_over(work, now))


def shows_solution(work: Work, now: datetime) -> bool:
    assignment = work.assignment
    if assignment.release == Release.HELD or not is_over(work, now):
        return False
    # Where all have the same data, one student's solution is also that of anyone with an extension.
    return not (paper_of(assignment).shares_data and assignment.work_set.filter(extension__gte=now).exists())


def scores_shown(now: datetime) -> Q:
    """`shows_score` as a filter on the outbox: an LMS shows students whatever it is sent."""
    is_released = Q(work__assignment__release=Release.NOW) | Q(
        work__assignment__release=Release.AFTER_DUE, work__assignment__due__lt=now
    )
    is_past_extension = Q(work__extension=None) | Q(work__extension__lt=now)
    return Q(work__assignment__shows_score=True) | (is_released & is_past_extension)


def unreleased(now: datetime) -> QuerySet[Assignment]:
    """Those whose solutions some student may not yet see."""
    is_running = Q(release=Release.AFTER_DUE) & (Q(due=None) | Q(due__gte=now))
    extended = Work.objects.filter(extension__gte=now).values("assignment")
    return Assignment.objects.filter(is_running | Q(release=Release.HELD) | Q(pk__in=extended))
