"""The list of exercises, and their problems.

No view here asks for a CSRF token, so practice works with cookies blocked. All that a post can change is
the visitor's own cookie, and one from another site leaves that alone.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial, wraps

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import content_disposition_header
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from grader.errors import GraderError
from grader.practice.drill import Drill
from grader.practice.skills import Skills
from grader.web.pages import page, refusal, url
from grader.web.practice.forms import act, answered
from grader.web.practice.withholding import open_catalogue

COOKIE, COOKIE_SECONDS = "skills", 365 * 24 * 3600

View = Callable[..., HttpResponse]


def _or_not_found(view: View) -> View:
    @wraps(view)
    def explained(request: HttpRequest, **address: str) -> HttpResponse:
        try:
            return view(request, **address)
        except GraderError as error:
            return refusal(404, str(error))

    return explained


def _skills(request: HttpRequest) -> Skills:
    return Skills.from_text(request.COOKIES.get(COOKIE, ""))


def _is_from_elsewhere(request: HttpRequest) -> bool:
    # Browsers send the first header only over HTTPS and to loopback.
    if fetched_by := request.headers.get("Sec-Fetch-Site"):
        return fetched_by not in ("same-origin", "none")
    return request.headers.get("Origin", request.get_host()).rpartition("/")[2] != request.get_host()


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    catalogue, skills = open_catalogue(), _skills(request)
    topics: dict[str, list[Drill]] = defaultdict(list)
    for drill in catalogue.bank:
        topics[drill.blueprint.exercise.topic].append(drill)
    return page(
        "home",
        assignments=catalogue.assignments,
        topics=topics,
        skills=skills,
        drills=catalogue.drills,
        suggestion=skills.suggestion(catalogue.drills),
    )


@require_safe
@_or_not_found
def another(request: HttpRequest, slug: str) -> HttpResponse:
    number = open_catalogue().drill(slug).another().number
    return HttpResponseRedirect(url("problem", slug, number), headers={"Cache-Control": "no-store"})


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
@_or_not_found
def problem(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    catalogue, before = open_catalogue(), _skills(request)
    action = act(request, catalogue.drill(slug).problem(int(number)))
    skills = before.after(action.review, action.parts)
    others = [drill for drill in catalogue.drills if drill.slug != slug]
    response = answered(request, action, "problem", suggest=partial(skills.suggestion, others))
    if skills != before and not _is_from_elsewhere(request):
        response.set_cookie(
            COOKIE,
            skills.as_text(),
            COOKIE_SECONDS,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


@require_safe
@_or_not_found
def data(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    shown = open_catalogue().drill(slug).problem(int(number)).problem
    disposition = content_disposition_header(True, f"{shown.name}.csv")
    return HttpResponse(
        shown.csv, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )


@csrf_exempt
@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    if _is_from_elsewhere(request):
        return refusal(403)
    response = HttpResponseRedirect(url("home"), status=303)
    response.delete_cookie(COOKIE, samesite="Lax")
    return response
