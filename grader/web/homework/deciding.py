"""Stores an instructor's overrides, regrades and erasures, with the scores that they change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from msgspec import json, structs

from grader.course.decisions import Decisions
from grader.course.overriding import plan_override
from grader.course.record import Record
from grader.course.regrading import Regraded, plan_regrade
from grader.course.results import mark_class
from grader.web.homework.models import Assignment, Work
from grader.web.homework.papers import decisions_of, record_of, rules_of, submissions
from grader.web.homework.submitting import record_score


@contextmanager
def _deciding(assignment: Assignment, **which: object) -> Iterator[tuple[Assignment, list[Work]]]:
    """Holds off these students' submissions, and any new student, until the decision is stored."""
    with transaction.atomic():
        fresh = Assignment.objects.select_for_update().get(pk=assignment.pk)
        yield fresh, list(fresh.work_set.select_for_update().filter(**which).order_by("pk"))


def _store(assignment: Assignment, decisions: Decisions) -> None:
    assignment.decisions = json.encode(decisions)
    assignment.version += 1
    assignment.save(update_fields=["rules", "decisions", "version"])


def override(work: Work, part: str, points: float | None, *, reason: str, comment: str = "") -> None:
    with _deciding(work.assignment, pk=work.pk) as (assignment, (work,)):
        plan = plan_override(
            record_of(assignment, [work]),
            submissions(assignment, work),
            decisions_of(assignment),
            work.student,
            part,
            points,
            reason=reason,
            comment=comment,
        )
        _store(assignment, plan.decisions)
        # With the last override gone from a student who never submitted, 0 corrects what the LMS was told.
        record_score(work, plan.after.points)


def preview_regrade(assignment: Assignment, revise: Callable[[Record], Record], no_lower: bool) -> Regraded:
    before = record_of(assignment, assignment.work_set.order_by("pk"))
    return plan_regrade(
        before, revise(before), submissions(assignment), decisions_of(assignment), no_lower=no_lower
    )


def regrade(assignment: Assignment, revise: Callable[[Record], Record], no_lower: bool = False) -> Regraded:
    with _deciding(assignment) as (assignment, works):
        plan = preview_regrade(assignment, revise, no_lower)
        if plan.record != plan.before:
            assignment.rules = rules_of(plan.record)
            _store(assignment, plan.decisions)
            by_student = {work.student: work for work in works}
            is_rescaled = plan.record.max_points != plan.before.max_points
            for result in plan.results:
                work = by_student[result.student.id]
                if is_rescaled or work.points != result.points:
                    record_score(work, result.points)
    return plan


def erase(work: Work) -> None:
    """Everything held about one student in one assignment. The LMS keeps its own grade."""
    with _deciding(work.assignment, pk=work.pk) as (assignment, _):
        decisions = decisions_of(assignment)
        others = {
            kind: tuple(each for each in getattr(decisions, kind) if each.student != work.student)
            for kind in ("overrides", "kept", "top_ups")
        }
        _store(assignment, structs.replace(decisions, **others))
        work.delete()


def send_again(assignment: Assignment) -> None:
    """Mark the class afresh and queue every score, as after an LMS has lost or replaced its column."""
    with _deciding(assignment) as (assignment, works):
        results = mark_class(record_of(assignment, works), submissions(assignment), decisions_of(assignment))
        by_student = {work.student: work for work in works}
        for result in results:
            record_score(by_student[result.student.id], result.points)
