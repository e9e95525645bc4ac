"""A student's pages. The key in the address is what a forged request lacks, so no CSRF token is needed."""

from datetime import datetime
from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST
from msgspec import structs

from grader.web.homework import passes, releasing, submitting, timetable
from grader.web.homework.models import Attempt, Visit, Work
from grader.web.homework.papers import Answers, answers_in, decisions_of, enrolled_of, paper_of, submissions
from grader.web.homework.passes import student_address
from grader.web.homework.replies import Refusal, confidential, document
from grader.web.pages import page
from grader.web.practice.forms import typed_in

# These are followed by a redirect, so that reloading the page sends nothing.
_SETTLED = ("submitted", "repeated", "saved")


@csrf_exempt
@confidential
@require_http_methods(["GET", "HEAD", "POST"])
def homework(request: HttpRequest) -> HttpResponse:
    now, key = timezone.now(), request.GET.get("key", "")
    work, visit = passes.work_for(request)
    if onward := passes.onward(request, work, visit):
        return onward
    paper = paper_of(work.assignment)
    if work.assignment.opens and now < work.assignment.opens:
        return _page(work, visit, now, {}, "")
    if request.method != "POST":
        said = request.GET.get("said", "")
        return _page(work, visit, now, answers_in(work.draft), said if said in _SETTLED else "")
    answers = {part: typed_in(request, part) for part in paper.keys}
    action = submitting.submit if request.POST.get("do") == "submit" else submitting.save_draft
    outcome = action(work, answers, now)
    if outcome == "saved" and "X-Changes-Only" in request.headers:
        enrolled = enrolled_of(work)
        (problems,) = paper.documents.problems([enrolled])
        asked = [part for problem in problems for part in problem.parts]
        readings = paper.read(enrolled, answers).values()
        return page("readings", pages=paper.documents.pages, parts=zip(asked, readings, strict=True))
    if outcome in _SETTLED:
        return HttpResponseRedirect(student_address(key, said=outcome), status=303)
    # What was typed stays on the page, even where it could not be kept.
    return _page(*passes.work_for(request), now, answers, outcome, 409 if outcome == "refused" else 422)


def _page(
    work: Work, visit: Visit | None, now: datetime, answers: Answers, said: str, status: int = 200
) -> HttpResponse:
    """The template is given nothing that depends on the key, but for a total that may be shown."""
    assignment, enrolled = work.assignment, enrolled_of(work)
    paper, stage = paper_of(assignment), timetable.stage(work, now)
    last = Attempt.objects.get(work=work, number=work.attempts_used) if work.attempts_used else None
    submitted = answers_in(last.answers) if last else None
    if submitted and stage != "open" and said != "refused":
        answers = submitted
    has_begun = not assignment.opens or assignment.opens <= now
    in_zone, key = partial(timetable.local, assignment.zone), (visit or work).key
    return page(
        "homework/work",
        pages=paper.documents.pages,
        status=status,
        title=assignment.title,
        instructions=paper.rules.instructions,
        student=enrolled.student,
        problems=next(paper.documents.problems([enrolled])) if has_begun else (),
        renamed=lambda asked, name: structs.replace(asked, id=name),
        answers=answers,
        readings=paper.read(enrolled, answers),
        stage=stage,
        said=said,
        opens=in_zone(assignment.opens),
        deadline=in_zone(timetable.deadline(work)),
        used=work.attempts_used,
        left=timetable.attempts_left(work),
        submitted_at=in_zone(last.time if last else None),
        is_changed=submitted not in (None, answers),
        points=work.points if timetable.shows_score(work, now) else None,
        max_points=paper.rules.max_points,
        visit=visit,
        address=student_address(key),
        solution=student_address(key, "solution") if releasing.shows_solution(work, now) else "",
        saw_solution=work.saw_solution,
    )


@csrf_exempt
@confidential
@require_POST
def solution(request: HttpRequest) -> HttpResponse:
    """A post, because it ends the student's chance of an extension."""
    key = request.GET.get("key", "")
    work, visit = passes.work_for(request)
    if not submitting.open_solution(work, timezone.now()):
        raise Refusal("not released")
    assignment, enrolled = work.assignment, enrolled_of(work)
    paper = paper_of(assignment)
    result = paper.mark(enrolled, submissions([work]), decisions_of(assignment, [work]))
    (pack,) = paper.documents.packs([enrolled])
    return document(paper.documents.feedback(pack, result), student_address(key), visit)
