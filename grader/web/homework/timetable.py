"""When a student may submit, and when they may see their score."""

from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from grader.web.homework.models import Assignment, Release, Selection, Terms, Work

Stage = Literal["early", "open", "used up", "solved", "closed"]
# An LMS does not say when an instructor cancels an activity before saving it.
ABANDONED_AFTER = timedelta(days=120)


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


def showing_scores(now: datetime) -> QuerySet[Assignment]:
    """Those in which `shows_score` holds for students with no extension."""
    return Assignment.objects.filter(Q(shows_score=True) | (_ended(now) & ~Q(release=Release.HELD)))


def running(now: datetime) -> Q:
    """Assignments that have not ended for every student."""
    return ~_ended(now) | Q(pk__in=Work.objects.filter(extension__gte=now).values("assignment"))


def unreleased(now: datetime) -> QuerySet[Assignment]:
    """Those whose solutions some student may not yet see."""
    return Assignment.objects.filter(running(now) | Q(release=Release.HELD))


def unopened(now: datetime) -> QuerySet[Selection]:
    """Work that is set in an LMS, which nobody has launched yet."""
    return Selection.objects.filter(~_ended(now), assignment=None, picked__gt=now - ABANDONED_AFTER)


def _ended(now: datetime) -> Q:
    return Q(release=Release.NOW) | Q(due__lt=now)
