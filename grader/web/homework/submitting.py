"""Records a submission, its score and the outbox's entry in one transaction.

Every change to a student's marks first locks their `Work`. On SQLite the transaction itself is the lock.
"""

from datetime import datetime
from typing import Literal

from django.db.models import F
from msgspec import json

from grader.web.homework import timetable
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

    def marked(under: Assignment) -> float:
        received = [as_submission(work.student, answers, 0, now)]
        return paper_of(under).mark(enrolled, received, decisions_of(under)).points

    # Marking comes first, so that the lock is held only to write.
    points, typed = marked(assignment), json.encode(answers)
    with writing():
        work = locked(work)
        last = work.attempts_used and Attempt.objects.get(work=work, number=work.attempts_used)
        if last and answers_in(last.answers) == answers:
            Work.objects.filter(pk=work.pk).update(draft=typed)
            return "repeated"
        if timetable.stage(work, now) != "open":
            return "refused"
        if work.assignment.version != assignment.version:
            points = marked(work.assignment)
        number = work.attempts_used + 1
        Attempt.objects.create(work=work, number=number, answers=typed, time=now)
        record_score(work, points, attempts_used=number, draft=typed)
    return "submitted"


def locked(work: Work) -> Work:
    """The work as it now stands. Its assignment is read after the lock is won, and so is current too."""
    fresh = Work.objects.select_for_update().defer("enrolled", "draft").get(pk=work.pk)
    fresh.assignment = Assignment.objects.get(pk=fresh.assignment_id)
    return fresh


def record_score(work: Work, points: float, **also: object) -> None:
    """Call it within the transaction that makes the score true, holding the work's lock."""
    Work.objects.filter(pk=work.pk).update(points=points, **also)
    if work.assignment.course_id:
        score = {"points": points, "maximum": paper_of(work.assignment).rules.max_points}
        if not Score.objects.filter(work=work).update(**score, version=F("version") + 1, is_waiting=True):
            Score.objects.create(work=work, **score)


def open_solution(work: Work, now: datetime) -> bool:
    with writing():
        if not timetable.shows_solution(locked(work), now):
            return False
        Work.objects.filter(pk=work.pk).update(saw_solution=True)
    return True
