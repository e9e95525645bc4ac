"""The page that checks answers to a problem on the student's own data."""

from functools import cache, partial

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from grader.errors import GraderError
from grader.practice.drill import POINTS_IN_EXERCISE, Posed
from grader.practice.own_data import LEVELS, OwnData, offered, pose
from grader.practice.recent import Recent
from grader.tables import DecimalMark
from grader.web.guards import Allowance, too_many_requests
from grader.web.homework.timetable import unreleased
from grader.web.pages import TEMPLATES, page
from grader.web.practice.forms import act, answered

_MARKS: dict[str, DecimalMark] = {".": ".", ",": ","}
_posed: Recent[Posed] = Recent(300 * POINTS_IN_EXERCISE)
# New data take far more work than any other request, and have an allowance of their own.
_new_data = Allowance(per_second=2, burst=300)
_offered = cache(offered)


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def own_data(request: HttpRequest) -> HttpResponse:
    if not settings.GRADER_OWN_DATA or (
        settings.GRADER_OWN_DATA_YIELDS and unreleased(timezone.now()).exists()
    ):
        return page("refusal", status=404, code="own-data", reason="")
    given = _given(request) if request.method == "POST" else OwnData()
    form = partial(page, "own-data", given=given, offered=_offered(TEMPLATES), levels=LEVELS)
    if request.method != "POST" or request.POST.get("do") == "edit":
        return form(error="")
    if not (posed := _posed.get(given)):
        if not _new_data.admits(request):
            return too_many_requests()
        try:
            posed = pose(given, TEMPLATES)
        except GraderError as error:
            return form(status=422, error=str(error))
        _posed.put(given, posed, POINTS_IN_EXERCISE + len(given.text) / 10)
    return answered(request, act(request, posed), "own-problem", given=given, suggest=None)


def _given(request: HttpRequest) -> OwnData:
    form = request.POST
    try:
        level = float(form.get("level", "0.95"))
    except ValueError:
        raise BadRequest from None
    known = [ask for group in _offered(TEMPLATES).values() for ask in group]
    return OwnData(
        "\n".join(form.get("data", "").splitlines()),
        tuple(ask for ask in known if ask in form.getlist("ask")),
        form.get("at", "")[:500],
        level,
        _MARKS.get(form.get("mark", "")),
    )
