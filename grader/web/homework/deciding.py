"""Stores an instructor's overrides, regrades and erasures, with the scores that they change."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from msgspec import json

from grader.course.overriding import plan_override
from grader.course.record import Record
from grader.course.regrading import Regraded, plan_regrade
from grader.course.results import Result, mark_class
from grader.web.homework.models import Assignment, Erased, Work
from grader.web.homework.papers import (
    decisions_of,
    in_groups,
    record_of,
    rules_of,
    share_out,
    submissions,
)
from grader.web.homework.submitting import locked, record_scores
from grader.web.homework.writing import writing

Revision = Callable[[Record], Record]


def override(work: Work, part: str, points: float | None, *, reason: str, comment: str = "") -> None:
    with writing():
        work = locked(work)
        plan = plan_override(
            record_of(work.assignment, [work]),
            submissions([work]),
            decisions_of(work.assignment, [work]),
            work.student,
            part,
            points,
            reason=reason,
            comment=comment,
        )
        share_out(plan.decisions, [work])
        # With the last override gone from a student who never submitted, 0 corrects what the LMS was told.
        work.points = plan.after.points
        record_scores(work.assignment, [work], "decisions")


def erase(work: Work) -> None:
    """Everything held about one student in one assignment. The LMS keeps its own grade."""
    with writing():
        assignment = Assignment.objects.select_for_update().get(pk=work.assignment_id)
        if assignment.folder:
            Erased.objects.create(assignment=assignment, digest=Erased.digest_of(assignment, work.student))
        locked(work).delete()


def _plan(assignment: Assignment, works: list[Work], revise: Revision, no_lower: bool) -> Regraded:
    before = record_of(assignment, works)
    return plan_regrade(
        before, revise(before), submissions(works), decisions_of(assignment, works), no_lower=no_lower
    )


def preview_regrade(assignment: Assignment, revise: Revision, no_lower: bool) -> Regraded:
    """With every student's move, but not their results or decisions."""
    whole = _plan(assignment, [], revise, no_lower)
    for works in in_groups(assignment) if whole.changes else ():
        plan = _plan(assignment, works, revise, no_lower)
        whole = replace(whole, moves=whole.moves + plan.moves, spared=whole.spared + plan.spared)
    return whole


def regrade(assignment: Assignment, revise: Revision, no_lower: bool = False) -> None:
    def mark(under: Assignment, works: list[Work]) -> Sequence[Result]:
        plan = _plan(under, works, revise, no_lower)
        share_out(plan.decisions, works)
        return plan.results

    with _marked_again(assignment, mark) as (assignment, marked):
        plan = _plan(assignment, [], revise, no_lower)
        if plan.record == plan.before:
            return
        assignment.rules, assignment.regrades = rules_of(plan.record), json.encode(plan.decisions.regrades)
        assignment.version += 1
        assignment.save(update_fields=["rules", "regrades", "version"])
        is_rescaled = plan.record.max_points != plan.before.max_points
        changed = [each.work for each in marked if is_rescaled or each.was != _standing(each.work)]
        record_scores(assignment, changed, "decisions")


def send_again(assignment: Assignment) -> None:
    """Mark the class afresh and queue every score, as after an LMS has lost its column."""

    def mark(under: Assignment, works: list[Work]) -> Sequence[Result]:
        return mark_class(record_of(under, works), submissions(works), decisions_of(under, works))

    with _marked_again(assignment, mark) as (assignment, marked):
        record_scores(assignment, [each.work for each in marked])


class _Marked(NamedTuple):
    work: Work  # with its new points and decisions, unsaved
    was: tuple[object, ...]


def _standing(work: Work) -> tuple[object, ...]:
    return work.attempts_used, work.points, bytes(work.decisions)


@contextmanager
def _marked_again(
    assignment: Assignment, mark: Callable[[Assignment, list[Work]], Sequence[Result]]
) -> Iterator[tuple[Assignment, list[_Marked]]]:
    """Marks those who have points, and then holds off all submissions while the caller stores that.

    Students submit meanwhile. Only theirs are marked under the lock, which on SQLite stops every writer.
    """
    marked: dict[int, _Marked] = {}

    def catch_up(under: Assignment, **which: object) -> None:
        for works in in_groups(under, points__isnull=False, **which):
            marked.update((work.pk, _Marked(work, _standing(work))) for work in works)
            points = {result.student.id: result.points for result in mark(under, works)}
            for work in works:
                work.points = points.get(work.student, 0.0)
                work.issued.variants = b""  # or a whole class's would be held in memory

    while True:
        early = Assignment.objects.get(pk=assignment.pk)
        catch_up(early)
        with writing():
            fresh = Assignment.objects.select_for_update().get(pk=assignment.pk)
            if fresh.version != early.version:
                continue
            now = fresh.work_set.select_for_update().order_by("pk")
            rows = now.values_list("pk", "attempts_used", "points", "decisions")
            standing = {
                pk: (used, points, bytes(own)) for pk, used, points, own in rows if points is not None
            }
            catch_up(
                fresh, pk__in=[pk for pk in standing if pk not in marked or marked[pk].was != standing[pk]]
            )
            yield fresh, [marked[pk] for pk in standing]
            return
