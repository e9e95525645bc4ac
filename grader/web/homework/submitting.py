"""Records a submission, its score and the outbox's entry in one transaction.

Every change to a student's marks first locks their `Work`. On SQLite the transaction itself is the lock.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import json

from grader.web.homework import releasing, timetable
from grader.web.homework.models import Assignment, Attempt, Score, Work
from grader.web.homework.papers import (
    Answers,
    answers_in,
    as_submission,
    decisions_of,
    enrolled_of,
    paper_of,
)
from grader.web.homework.writing import writing

Outcome = Literal["submitted", "repeated", "saved", "unreadable", "empty", "refused"]


def save_draft(work: Work, answers: Answers, now: datetime) -> Outcome:
    if timetable.stage(work, now) != "open":
        return "refused"
    with writing():
        Work.objects.filter(pk=work.pk).update(draft=json.encode(answers))
    return "saved"


def submit(work: Work, answers: Answers, now: datetime) -> Outcome:
    """`now` is when the request arrived. Only "submitted" costs an attempt, or changes the score."""
    assignment, enrolled = work.assignment, enrolled_of(work)
    statuses = {reading.status for reading in paper_of(assignment).read(enrolled, answers).values()}
    if statuses - {"value", "blank"} or "value" not in statuses:
        if save_draft(work, answers, now) == "refused":
            return "refused"
        return "empty" if statuses == {"blank"} else "unreadable"

    def marked(own: Work) -> float:
        received = [as_submission(own.student, answers, 0, now)]
        return paper_of(own.assignment).mark(enrolled, received, decisions_of(own.assignment, [own])).points

    # Marking comes first, so that the lock is held only to write.
    points, typed, decisions = marked(work), json.encode(answers), work.decisions
    with writing():
        work = locked(work)
        last = work.attempts_used and Attempt.objects.get(work=work, number=work.attempts_used)
        if last and answers_in(last.answers) == answers:
            Work.objects.filter(pk=work.pk).update(draft=typed)
            return "repeated"
        if timetable.stage(work, now) != "open":
            return "refused"
        if (work.assignment.version, work.decisions) != (assignment.version, decisions):
            points = marked(work)
        work.points, work.attempts_used, work.draft = points, work.attempts_used + 1, typed
        Attempt.objects.create(work=work, number=work.attempts_used, answers=typed, time=now)
        record_scores(work.assignment, [work], "attempts_used", "draft")
    return "submitted"


def locked(work: Work) -> Work:
    """The work as it now stands. Its assignment is read after the lock is won, and so is current too."""
    fresh = Work.objects.select_for_update().get(pk=work.pk)
    fresh.assignment = Assignment.objects.get(pk=fresh.assignment_id)
    return fresh


def record_scores(assignment: Assignment, works: Sequence[Work], *also: str) -> None:
    """Saves their points and `also` these fields. Hold their locks, in the transaction that makes it true."""
    # An upsert, as `bulk_update` takes many times as long.
    Work.objects.bulk_create(
        works, update_conflicts=True, unique_fields=["pk"], update_fields=["points", *also]
    )
    if assignment.course_id:
        most = paper_of(assignment).rules.max_points
        Score.objects.bulk_create(
            (
                Score(work_id=each.pk, assignment_id=assignment.pk, points=each.points or 0, maximum=most)
                for each in works
            ),
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=["points", "maximum", "version", "is_waiting"],
        )


def open_solution(work: Work, now: datetime) -> bool:
    with writing():
        if not releasing.shows_solution(locked(work), now):
            return False
        Work.objects.filter(pk=work.pk).update(saw_solution=True)
    return True
