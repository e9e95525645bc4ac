"""Delivers scores to the LMS. Any number of threads and machines may do so at once.

A sender claims a row by moving its `not_before` past the longest that a delivery can take. So one student's
scores go one at a time, and the claim of a sender that is killed simply runs out. Each is stamped at the
moment of its claim, so that the LMS refuses a late arrival in favour of anything sent since.
"""

import logging
import random
import time
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from threading import Thread
from typing import Any, Final, NoReturn

from django.conf import settings
from django.db import close_old_connections
from django.db.models import Case, Exists, F, OuterRef, When
from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.service_connector import ServiceConnector

from grader.web.homework.models import Assignment, Platform, Score
from grader.web.homework.timetable import showing_scores
from grader.web.homework.writing import writing
from grader.web.lti.fetching import NotFetched, PlatformSession

SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
SENDERS, BATCH, IDLE_SECONDS, TOKEN_SECONDS = 3, 20, 1.0, 1800
# A worker that uses more of a core than this is busy.
BUSY_SHARE = 0.15
# Moodle compares whole seconds, and answers 409 to a second score within one.
SHORTEST_PAUSE, LONGEST_PAUSE = 1.1, 600.0
# A token and a score each have a timeout to connect, and up to two to answer.
TIMEOUTS_IN_A_CLAIM = 7

log = logging.getLogger(__name__)


class Sender:
    """For one thread. It keeps a connection and a token for each platform."""

    def __init__(self) -> None:
        self._connectors: dict[int, tuple[ServiceConnector, float]] = {}

    def deliver_some(self, most: int = BATCH) -> int:
        """Try some of the scores that have waited longest, and say how many this sender took."""
        now, taken = timezone.now(), 0
        for score in _due(now):
            # What was read goes stale behind a slow LMS: a link may be replaced, or its scores held back.
            if taken == most or (taken and (timezone.now() - now).total_seconds() > IDLE_SECONDS):
                break
            taken += self._deliver(score, score.platform, score.line_item, score.student)
        return taken

    def _deliver(self, score: Score, platform: int, line_item: str, student: str) -> bool:
        stamp, row = timezone.now(), Score.objects.filter(pk=score.pk)
        claim = stamp + _claim_length()
        with writing():
            if not row.filter(not_before=score.not_before, version=score.version).update(not_before=claim):
                return False
        problem = self._post(platform, line_item, _grade(score, student, stamp))
        failures = score.failures + 1 if problem else 0
        pause = min(SHORTEST_PAUSE * 2 ** min(max(failures - 1, 0), 20), LONGEST_PAUSE)
        with writing():
            row.filter(not_before=claim).update(
                # A score that changed meanwhile is still to be sent.
                is_waiting=Case(When(version=score.version, then=bool(problem)), default=True),
                not_before=timezone.now() + timedelta(seconds=pause * random.uniform(1, 1.25)),
                failures=failures,
                problem=problem,
            )
        return True

    def _post(self, platform: int, line_item: str, grade: Grade) -> str:
        """What went wrong, if anything."""
        try:
            service = AssignmentsGradesService(
                self._connector(platform), {"scope": [SCORE_SCOPE], "lineitem": line_item}
            )
            service.put_grade(grade)
        except NotFetched as error:
            return str(error)
        except LtiServiceException as error:
            status = error.response.status_code
            if status in (400, 401, 403):
                del self._connectors[platform]
            is_for_score = "Authorization" in error.response.request.headers
            return (
                f"The LMS answered {status} to {'the score' if is_for_score else 'our request for a token'}."
            )
        except (ValueError, LookupError, TypeError):
            self._connectors.pop(platform, None)
            return "The LMS's reply could not be read."
        return ""

    def _connector(self, platform: int) -> ServiceConnector:
        if platform not in self._connectors or self._connectors[platform][1] < time.monotonic():
            row = Platform.objects.get(pk=platform)
            connector = ServiceConnector(row.registration.to_registration(), PlatformSession(row.origin))
            self._connectors[platform] = connector, time.monotonic() + TOKEN_SECONDS
        return self._connectors[platform][0]

    def run(self) -> NoReturn:
        most = BATCH
        while True:
            try:
                close_old_connections()
                is_behind = self.deliver_some(most) > BATCH // 4
            except Exception:
                log.exception("Scores could not be sent just now. They are kept, and will be tried again.")
                time.sleep(10 * IDLE_SECONDS)
                continue
            pause, before = (
                IDLE_SECONDS * (0.1 if is_behind else random.uniform(0.5, 1.5)),
                time.process_time(),
            )
            time.sleep(pause)
            # At a deadline the students' requests come first, and scores trickle out until it has passed.
            most = 1 if time.process_time() - before > BUSY_SHARE * pause else BATCH


def _due(now: datetime) -> Iterator[Any]:
    """An assignment at a time, so that the scores that are held back are never read."""
    waiting = Score.objects.filter(is_waiting=True, not_before__lte=now)
    # An LMS shows students whatever it is sent.
    ready = (
        showing_scores(now).exclude(line_item="").filter(Exists(waiting.filter(assignment=OuterRef("pk"))))
    )
    for assignment, shows_score in list(ready.order_by("?").values_list("pk", "shows_score")):
        own = waiting.filter(assignment=assignment).annotate(
            student=F("work__student"),
            line_item=F("assignment__line_item"),
            platform=F("assignment__course__platform"),
        )
        shown = own if shows_score else own.exclude(work__extension__gte=now)
        batch = list(shown.order_by("not_before")[:BATCH])
        # Other senders have much the same batch.
        random.shuffle(batch)
        yield from batch


def _grade(score: Score, student: str, stamp: datetime) -> Grade:
    """Always a whole score: Moodle clears the grade on one that is pending or has no points."""
    return (
        Grade()
        .set_user_id(student)
        .set_score_given(score.points)
        .set_score_maximum(score.maximum or 1)
        .set_activity_progress("Completed")
        .set_grading_progress("FullyGraded")
        .set_timestamp(stamp.isoformat(timespec="milliseconds"))
    )


def _claim_length() -> timedelta:
    return timedelta(seconds=TIMEOUTS_IN_A_CLAIM * settings.GRADER_LMS_TIMEOUT)


def queue_again(assignment: Assignment) -> None:
    assignment.score_set.update(version=uuid.uuid4(), is_waiting=True)


def hurry(assignment: Assignment) -> None:
    """Cut short the long pauses. A shorter one may be a claim, and is left to run."""
    now, scores = timezone.now(), assignment.score_set.filter(is_waiting=True)
    scores.filter(not_before__gt=now + _claim_length()).update(not_before=now, failures=0)


def start() -> list[Thread]:
    threads = [Thread(target=Sender().run, daemon=True) for _ in range(SENDERS)]
    for thread in threads:
        thread.start()
    return threads
