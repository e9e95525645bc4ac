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

from grader.web import pages
from grader.web.homework import passes
from grader.web.homework.models import Assignment, Course
from grader.web.homework.replies import Refusal, View, confidential


@dataclass(frozen=True)
class Staff:
    """Either a `user`, or the `course` of a launch with its `key`."""

    user: User | None = None
    course: Course | None = None
    key: str = ""
    linking: dict[str, Any] | None = None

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
        return pages.with_query(address, key=self.key) if self.key else address


def enter(request: HttpRequest, course: Course, address: str, linking: object = None) -> HttpResponse:
    """Sends a launched instructor on with a pass.

    In a window of its own, where the address may be copied, the pass is good only together with a cookie.
    """
    cookie = f"staff-{course.pk.hex}" if passes.in_own_window(request) else ""
    key = passes.sign("staff", [str(course.pk), cookie, linking])
    response = HttpResponseRedirect(pages.with_query(address, key=key), status=303)
    if cookie:
        passes.set_until_closed(request, response, cookie, passes.sign("window", cookie))
    return response


def _launched(request: HttpRequest, key: str) -> Staff:
    if not (content := passes.verified("staff", key)):
        raise Refusal("staff only")
    number, cookie, linking = content
    course = Course.objects.filter(pk=number, platform__registration__is_active=True).first()
    if not course or (cookie and passes.verified("window", request.COOKIES.get(cookie, "")) != cookie):
        raise Refusal("expired")
    return Staff(course=course, key=key, linking=linking)


def for_staff(view: Callable[..., HttpResponse]) -> View:
    """Passes the view its `Staff`. A login rides on a cookie, and so needs a CSRF token and no framing."""

    @csrf_exempt
    @confidential
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def checked(request: HttpRequest, **address: Any) -> HttpResponse:
        if key := request.GET.get("key"):
            return view(request, _launched(request, key), **address)
        if not isinstance(request.user, User):
            return HttpResponseRedirect(pages.url("sign-in"))
        response = csrf_protect(view)(request, Staff(user=request.user), **address)
        policy = response.get("Content-Security-Policy", pages.POLICY)
        response["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
        response["X-Frame-Options"] = "DENY"
        response["Referrer-Policy"] = "same-origin"
        return response

    return checked
