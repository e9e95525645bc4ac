"""Reads the answer form of `practice/answers.html.j2`, and does what its button asks."""

from typing import Any, NamedTuple

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from grader.practice.attempt import FORMULA, WORKING, Attempt, Review
from grader.practice.drill import Posed
from grader.web.pages import page

# Above the reader's own limit, so that it is the reader that refuses a long answer.
LONGEST_ANSWER = 2_000
_LEVELS = {str(level): level for level in (FORMULA, WORKING)}


class Action(NamedTuple):
    kind: str  # check, hint, working, reveal or read; empty on arrival
    parts: list[str]
    review: Review


def typed_in(request: HttpRequest, part: str) -> str:
    return " ".join(request.POST.get(f"answer.{part}", "").splitlines())[:LONGEST_ANSWER]


def act(request: HttpRequest, posed: Posed) -> Action:
    form, ids = request.POST, [asked.id for asked in posed.problem.parts]
    typed = {part: typed_in(request, part) for part in ids}
    attempt = Attempt(
        typed,
        # A verdict stands only while the answer is still the one that was checked.
        frozenset(part for part in ids if typed[part] and form.get(f"checked.{part}") == typed[part]),
        {part: _LEVELS[level] for part in ids if (level := form.get(f"help.{part}", "")) in _LEVELS},
    )
    review = Review(posed, attempt)
    kind, _, part = form.get("do", "check" if request.method == "POST" else "").partition(":")
    if part and part not in ids:
        raise BadRequest
    match kind:
        case "check":
            parts = [part] if part else [each for each in ids if typed[each].strip()]
            review = review.checking({each: typed[each] for each in parts})
            return Action(kind, [each for each in parts if part or each not in attempt.checked], review)
        case "hint" if part:
            return Action(kind, [part], review.with_hint(part))
        case "working" if part:
            return Action(kind, [part], review.with_working([part]))
        case "reveal":
            return Action(kind, ids, review.with_working())
        case "" | "read" | "start":
            return Action(kind, [], review)
    raise BadRequest


def answered(request: HttpRequest, action: Action, template: str, **context: Any) -> HttpResponse:
    """The whole page, or for our script just the pieces that can have changed."""
    posed = action.review.posed
    if action.kind == "read":
        readings = posed.drill.marker.read(posed.variant, action.review.attempt.typed)
        return page(
            "readings", pages=posed.drill.pages, parts=zip(posed.problem.parts, readings, strict=True)
        )
    template = "changes" if "X-Changes-Only" in request.headers else template
    return page(
        template, pages=posed.drill.pages, action=action, review=action.review, posed=posed, **context
    )
