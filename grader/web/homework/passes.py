"""The keys that stand in for cookies, which a page in an LMS's frame may not have.

A key travels in the query string: Django and waitress log only paths, and these pages send no Referer.
In a window of its own, the address is on show and stays in the browser's history, but cookies work.
"""

import re
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from grader.tables import csv_text
from grader.web import pages
from grader.web.homework.models import Assignment, Work
from grader.web.homework.papers import student_of
from grader.web.homework.replies import Refusal

LIFETIMES = {
    "student": timedelta(hours=24),
    "staff": timedelta(hours=4),
    "window": timedelta(hours=4),
    "login": timedelta(minutes=10),
}
_IN_COOKIE = "work."  # no key has a full stop there
_PERSONAL = re.compile(r"[\w-]{32}", re.ASCII)


def sign(kind: str, content: object) -> str:
    return signing.dumps(content, salt=kind, compress=True)


def verified(kind: str, key: str) -> Any:
    """What was signed, or None if this is not a key of that kind."""
    try:
        return signing.loads(key, salt=kind, max_age=LIFETIMES[kind])
    except signing.SignatureExpired:
        raise Refusal("expired") from None
    except signing.BadSignature:
        return None


def student_address(key: str, page: str = "homework", **query: str) -> str:
    return pages.with_query(pages.url(page), key=key, **query)


def links_table(assignment: Assignment, site: str) -> str:
    """Each student's personal link, for a mail merge."""
    rows = (
        (student.id, student.name, student.email, site + student_address(work.key))
        for work in assignment.work_set.order_by("pk").iterator()
        for student in [student_of(work)]
    )
    return csv_text(["student", "name", "email", "link"], rows)


def in_own_window(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "document"


def _cookie_for(work: Work) -> str:
    """This name takes the key's place in the address. It cannot be guessed, so a forged request lacks it."""
    return _IN_COOKIE + sha256(work.key.encode()).hexdigest()[:24]


def set_until_closed(request: HttpRequest, response: HttpResponse, name: str, value: str) -> None:
    """A cookie that the next user of a shared computer will not have."""
    response.set_cookie(name, value, secure=request.is_secure(), httponly=True, samesite="Lax")


def enter(request: HttpRequest, work: Work) -> HttpResponse:
    """Sends a launched student on with a pass, which is in the address only in a frame."""
    key, cookie = sign("student", work.key), in_own_window(request) and _cookie_for(work)
    response = HttpResponseRedirect(student_address(cookie or key), status=303)
    if cookie:
        set_until_closed(request, response, cookie, key)
    return response


def out_of_history(request: HttpRequest, key: str, work: Work) -> HttpResponse | None:
    """The redirects that move a key from the address into a cookie. None if there is no need, or no way."""
    # Over plain HTTP, a browser says only that it wants a page.
    may_be_window = "Sec-Fetch-Dest" not in request.headers and "text/html" in request.headers.get(
        "Accept", ""
    )
    name = _cookie_for(work)
    if key == name or request.method != "GET" or not (in_own_window(request) or may_be_window):
        return None
    if request.COOKIES.get(name) == key:
        return HttpResponseRedirect(student_address(name), status=303)
    if "cookie" in request.GET:
        return None  # this browser keeps none
    response = HttpResponseRedirect(pages.with_query(request.get_full_path(), cookie="set"), status=303)
    set_until_closed(request, response, name, key)
    return response


def work_for(request: HttpRequest) -> Work:
    """A personal link lasts. An LMS's student needs a pass from a recent launch."""
    key = request.GET.get("key", "")
    if key.startswith(_IN_COOKIE) and not (key := request.COOKIES.get(key, "")):
        raise Refusal("other browser")
    works = Work.objects.select_related("assignment", "issued")
    if _PERSONAL.fullmatch(key):
        work = works.filter(key=key, assignment__course=None).first()
    else:
        trusted = works.filter(assignment__course__platform__registration__is_active=True)
        work = trusted.filter(key=verified("student", key) or "").first()
    if not work:
        raise Refusal("no work", 404)
    return work
