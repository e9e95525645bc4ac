"""One HTML file of practice problems that works offline. Its script only compares numbers with bands."""

import base64
import math
from collections import defaultdict
from functools import partial
from hashlib import sha256
from typing import BinaryIO

import msgspec
from markupsafe import Markup

from grader.course.record import Record
from grader.errors import GraderError
from grader.exercise.blueprint import Task
from grader.exercise.templates import BUILT_IN
from grader.exercise.variant import Band, Question
from grader.export.boxes import gap_names
from grader.export.targets import Exported, Options
from grader.marking.bands import accepted
from grader.marking.marker import R_EPSILON, R_FLOOR
from grader.marking.reasons import Reasons
from grader.practice.attempt import Review
from grader.practice.catalogue import Catalogue, choices_in
from grader.practice.drill import Drill, Posed
from grader.render.html import HtmlMarkdown

MOST_PROBLEMS = 20
# Large data sets get fewer problems, so that the file stays small enough to post.
MOST_POINTS = 10_000
_CHOICES = (
    "Choice questions that carry points are left out, as new data seldom change the right option. "
    "If this folder is not graded work, add --with-choices."
)


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the script knows of one part. A reason is a place in the page's list of them."""

    band: Band = ()
    mistakes: tuple[tuple[Band, int], ...] = ()
    options: tuple[int | None, ...] = ()  # for a choice: the reason against each, or None if it is right
    kind: str = "number"
    either_sign: bool = False
    # For a p-value: a bound is right if it is above the first and at most the second.
    bounds: tuple[float, float] | None = None


class _Checks:
    def __init__(self) -> None:
        self._places: dict[str, int] = defaultdict(lambda: len(self._places))

    @property
    def reasons(self) -> list[str]:
        return list(map(HtmlMarkdown().block, self._places))

    def of(self, drill: Drill, reasons: Reasons, task: Task, question: Question) -> Check:
        if not task.term:
            against = (
                None if position == question.key[0] else self._places[reasons.option_hint(task, index)]
                for position, index in enumerate(question.order, 1)
            )
            return Check(options=tuple(against))
        least = question.band[0][0]
        # R's `<2e-16` stands for anything below the machine epsilon, which is a little more.
        least = min(least, math.nextafter(R_FLOOR, 0)) if least < R_EPSILON else least
        return Check(
            band=accepted(task.part, question),
            mistakes=tuple(
                (each.band, self._places[reasons.hint(task, [each.name], question.figures)])
                for each in question.mistakes
            ),
            kind=task.kind,
            either_sign=drill.blueprint.table[task.term.name].either_sign,
            bounds=(least, drill.blueprint.exercise.p_floor) if task.is_p_value else None,
        )


def write(record: Record, file: BinaryIO, options: Options) -> Exported:
    parts = () if options.with_choices else (part for each in record.exercises for part in each.parts)
    graded = choices_in(part for part in parts if part.points)
    catalogue = Catalogue([record], bank=False).withholding(graded)
    left_out = [*catalogue.refused.values(), *[_CHOICES] * bool(graded)]
    if not catalogue.drills:
        raise GraderError("\n".join(left_out))
    checks, exercises = _Checks(), []
    for drill in catalogue.drills:
        count = max(1, min(MOST_PROBLEMS, MOST_POINTS // drill.blueprint.largest_n))
        exercises.append(list(map(partial(_problem, checks, Reasons(drill.blueprint)), drill.first(count))))
    script = "".join((BUILT_IN / "practice" / name).read_text("utf-8") for name in ("copy.js", "offline.js"))
    html = catalogue.drills[0].pages.render(
        "practice/offline.html.j2",
        title=record.title,
        exercises=exercises,
        reasons=checks.reasons,
        say=Reasons(catalogue.drills[0].blueprint).say,
        gap_names=gap_names,
        script=Markup(script),
        script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
    )
    file.write(html.encode())
    return Exported(
        steps=("Post the file wherever students can download it, or email it. It opens in any browser.",),
        notes=(
            *left_out,
            "The page holds practice problems with their answers, and none of the graded data sets.",
            "It takes plain numbers and gives no follow-through. `grader serve` has the full marking.",
        ),
    )


def _problem(checks: _Checks, reasons: Reasons, posed: Posed) -> tuple[Review, Review, list[str]]:
    """The problem with its first hints, with all its working, and each part's check as JSON."""
    hinted = Review(posed)
    for asked in posed.problem.parts:
        hinted = hinted.with_hint(asked.id)
    pairs = zip(posed.drill.blueprint.tasks, posed.variant.questions, strict=True)
    encoded = [msgspec.json.encode(checks.of(posed.drill, reasons, *pair)).decode() for pair in pairs]
    return hinted, hinted.with_working(), encoded
