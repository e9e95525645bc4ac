"""Sets a mark by hand, or takes that back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from grader.course.decisions import Decisions, Override, key_of, now
from grader.course.folder import DECISIONS, Folder
from grader.course.lookup import described, find_part, find_student
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat
from grader.course.record import Record
from grader.course.result_files import rewrite_results
from grader.course.results import Result, mark_student
from grader.course.submission import Submission
from grader.errors import GraderError
from grader.marking.marks import Mark

# Points are shown to two places, so 0.67 means all of a part that is worth two thirds.
SHOWN_ROUNDING = 0.005


@dataclass(frozen=True)
class Overridden:
    """One override. `decisions` is what is to be stored."""

    decisions: Decisions
    part: str
    before: Result
    after: Result

    @property
    def marks(self) -> tuple[Mark, Mark]:
        """The part's mark, before and after."""
        return _mark(self.before, self.part), _mark(self.after, self.part)


def _mark(result: Result, key: str) -> Mark:
    return next(mark for mark in result.marks if key_of(mark) == key)


def plan_override(
    record: Record,
    received: Sequence[Submission],
    decisions: Decisions,
    student: str,
    part: str,
    points: float | None,
    *,
    reason: str,
    comment: str = "",
) -> Overridden:
    """As `override`, on plain values."""
    enrolled, key = find_student(record, student), find_part(record, part)
    before = mark_student(record, enrolled, received, decisions)
    mark, who = _mark(before, key), enrolled.student
    if not reason.strip():
        raise GraderError("Give a reason. It is kept with the mark, for whoever asks about it later.")
    if points is None:
        if key not in decisions.standing.get(who.id, {}):
            raise GraderError(f"{described(who)} has no override on {part} to remove.")
    elif not mark.max_points:
        raise GraderError(f"{part} is worth no points, so it cannot be given any. See `grader regrade`.")
    elif not 0 <= points <= mark.max_points + SHOWN_ROUNDING:
        raise GraderError(f"Give {part} from 0 to {mark.max_points:g} points, not {points:g}.")
    entry = Override(
        student=who.id,
        part=key,
        typed=mark.typed,
        share=None if points is None else min(abs(points) / mark.max_points, 1.0),
        reason=reason.strip(),
        comment=comment.strip(),
        time=now(),
    )
    decisions = structs.replace(decisions, overrides=(*decisions.overrides, entry))
    return Overridden(decisions, key, before, mark_student(record, enrolled, received, decisions))


def override(
    folder: Path | str,
    student: str,
    part: str,
    points: float | None,
    *,
    reason: str,
    comment: str = "",
    progress: Progress = silent,
) -> Overridden:
    """Give a student `points` for a part, or with None go back to the automatic mark; rewrite the results.

    It lasts through every regrade, for as long as their answer to that part is the same. `reason` is for
    staff, and `comment` goes on the student's feedback page.
    """
    with Folder.open(folder) as opened:
        record, received = opened.record(), opened.submissions().received
        plan = plan_override(
            as_sat(record, received),
            received,
            opened.decisions(),
            student,
            part,
            points,
            reason=reason,
            comment=comment,
        )
        with opened.change() as change:
            change.store(DECISIONS, plan.decisions)
            rewrite_results(opened, change, record, plan.decisions, progress, student=plan.after.student.id)
    return plan
