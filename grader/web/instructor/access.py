"""Who counts as staff, and of what: a login has its own folders, and a launch has its own LMS course."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods
from msgspec import json

from grader.web import pages
from grader.web.homework import visits
from grader.web.homework.models import Assignment, Course, Visit
from grader.web.homework.replies import Refusal, View, confidential


@dataclass(frozen=True)
class Staff:
    """Either a `user`, or the `course` of a launch."""

    visit: Visit
    user: User | None = None
    course: Course | None = None

    @property
    def linking(self) -> dict[str, Any] | None:
        return json.decode(self.visit.linking, type=dict[str, Any] | None)

    def assignments(self) -> QuerySet[Assignment]:
        if not self.user:
            return Assignment.objects.filter(course=self.course, course__isnull=False)
        return Assignment.objects.filter(instructors=self.user)

    def assignment(self, number: int) -> Assignment:
        if not (found := self.assignments().filter(pk=number).first()):
            raise Refusal("not yours", 404)
        return found

    def url(self, name: str, *args: object) -> str:
        address = pages.url(name, *args)
        return pages.with_query(address, key=self.visit.key) if self.course else address


def enter(course: Course, person: str, address: str, linking: object = None) -> HttpResponse:
    visit = visits.begin("staff", person, course=course, linking=json.encode(linking))
    return HttpResponseRedirect(pages.with_query(address, key=visit.key), status=303)


def _launched(request: HttpRequest, key: str) -> Staff:
    if not visits.is_key(key) or not (visit := visits.resume(request, visits.find(key))).course_id:
        raise Refusal("staff only")
    if not (course := Course.objects.filter(visit=visit, platform__registration__is_active=True).first()):
        raise Refusal("ended")
    return Staff(visit, course=course)


def _signed_in(request: HttpRequest) -> Staff | None:
    if not isinstance(request.user, User):
        return None
    try:
        return Staff(visits.resume(request, visits.find(request.session.get("visit", ""))), request.user)
    except Refusal:
        return None


def for_staff(view: Callable[..., HttpResponse]) -> View:
    """Passes the view its `Staff`. A login rides on a cookie, and so needs a CSRF token and no framing."""

    @csrf_exempt
    @confidential
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def checked(request: HttpRequest, **address: Any) -> HttpResponse:
        if key := request.GET.get("key"):
            staff = _launched(request, key)
            return visits.settle(request, staff.visit) or view(request, staff, **address)
        if not (own := _signed_in(request)):
            return HttpResponseRedirect(pages.url("sign-in"))
        response = visits.settle(request, own.visit) or csrf_protect(view)(request, own, **address)
        policy = response.get("Content-Security-Policy", pages.POLICY)
        response["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
        response["X-Frame-Options"] = "DENY"
        response["Referrer-Policy"] = "same-origin"
        return response

    return checked
