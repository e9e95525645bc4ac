"""A visit runs from a launch, link or sign-in until its last page closes, as an LMS reports no sign-out.

Its `key` is in the address, since a page in an LMS's frame may have no cookies, and so is in the browser's
history. The key therefore works only while open pages keep reporting. Its `proof` is only inside those pages,
which are never cached, and lets one carry on after a sleep or a lost connection.
"""

import re
from datetime import timedelta
from hashlib import sha256
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from grader.web import pages
from grader.web.homework.models import Visit, new_key
from grader.web.homework.replies import Refusal
from grader.web.homework.writing import writing

LONGEST = {"student": timedelta(days=7), "staff": timedelta(hours=4), "login": timedelta(hours=12)}
# An open page reports every minute.
STUDENT_SILENCE, STAFF_SILENCE = timedelta(minutes=5), timedelta(minutes=3)
# Longer than that minute, so that a submission seldom takes the write lock twice.
WORTH_A_WRITE = timedelta(seconds=90)
# For each work, so that nobody fills the disk by opening their link.
MOST_VISITS = 50
COOKIE = "browser"
_KEY = re.compile(r"visit\.[\w-]{32}", re.ASCII)


def _digest(text: str) -> str:
    return sha256(ascii(text).encode()).hexdigest()


def begin(kind: Literal["student", "staff", "login"], person: str, **what: Any) -> Visit:
    """`person` is any text that is the same whenever they come, and is nobody else's."""
    now = timezone.now()
    with writing():
        Visit.objects.filter(ends__lt=now).delete()
        if work := what.get("work"):
            Visit.objects.filter(pk__in=work.visit_set.order_by("-seen")[MOST_VISITS - 1 :]).delete()
        return Visit.objects.create(
            key=f"visit.{new_key()}", person=_digest(person), ends=now + LONGEST[kind], **what
        )


def is_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text))


def find(key: str) -> Visit | None:
    return Visit.objects.filter(key=key).first()


def resume(request: HttpRequest, visit: Visit | None, *, is_report: bool = False) -> Visit:
    """Refuses a visit that this request may not use. Otherwise it counts as in use from now."""
    now = timezone.now()
    if not visit or visit.ends < now:
        raise Refusal("ended")
    if visit.needs_cookie and _digest(request.COOKIES.get(COOKIE, "")) != visit.browser:
        raise Refusal("other browser")
    silence = now - visit.seen
    if silence > (STUDENT_SILENCE if visit.work_id else STAFF_SILENCE) and not _is_proved(request, visit):
        raise Refusal("ended")
    if is_report or silence > WORTH_A_WRITE:
        with writing():
            Visit.objects.filter(pk=visit.pk).update(seen=now)
    return visit


def _is_proved(request: HttpRequest, visit: Visit) -> bool:
    return constant_time_compare(request.POST.get("proof", ""), visit.proof)


def end(visit: Visit) -> None:
    """With its owner's other visits in that browser. Browsers that keep no cookie count as one."""
    with writing():
        Visit.objects.filter(person=visit.person, browser=visit.browser).delete()


def is_browsing(request: HttpRequest) -> bool:
    """Over plain HTTP, a browser says only that it wants a page."""
    is_page = request.headers.get("Sec-Fetch-Dest") in ("document", "iframe")
    return request.method == "GET" and (is_page or "text/html" in request.headers.get("Accept", ""))


def settle(request: HttpRequest, visit: Visit) -> HttpResponse | None:
    """At its first page, notes a visit's browser and ends other people's there. May redirect, to ask."""
    if visit.is_settled or not is_browsing(request):
        return None
    cookie, place = request.COOKIES.get(COOKIE), request.headers.get("Sec-Fetch-Dest")
    if not cookie and "cookie" not in request.GET:
        response = HttpResponseRedirect(pages.with_query(request.get_full_path(), cookie="set"), status=303)
        response.set_cookie(COOKIE, new_key(), httponly=True, samesite="Lax")
        # Browsers name the place only where they take secure cookies. A frame may keep a partitioned one even
        # with third-party cookies blocked. Python knows that attribute only from 3.14.
        if place:
            response.cookies[COOKIE].update({"secure": "true", "samesite": "None; Partitioned"})
        return response
    browser = _digest(cookie) if cookie else ""
    # A frame's links may be opened in a new tab, which has other cookies.
    needs_cookie = bool(cookie) and place in ("document", None)
    with writing():
        if browser:
            Visit.objects.filter(browser=browser).exclude(person=visit.person).delete()
        Visit.objects.filter(pk=visit.pk).update(is_settled=True, browser=browser, needs_cookie=needs_cookie)
    return None
