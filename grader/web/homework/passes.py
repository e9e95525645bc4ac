"""The keys in a student's address: a personal link's, or a visit's.

A key travels in the query string: Django and waitress log only paths, and these pages send no Referer.
"""

import re

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from grader.tables import csv_text
from grader.web import pages
from grader.web.homework import visits
from grader.web.homework.models import Assignment, Visit, Work
from grader.web.homework.papers import student_of
from grader.web.homework.replies import Refusal

_PERSONAL = re.compile(r"[\w-]{32}", re.ASCII)
# Built once, as building a query takes longer than running it.
_LINKED = Work.objects.select_related("assignment", "issued").filter(assignment__course=None)
_TRUSTED = Visit.objects.select_related("work__assignment", "work__issued").exclude(
    work__assignment__course__platform__registration__is_active=False
)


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


def enter(work: Work, person: str) -> HttpResponse:
    key = visits.begin("student", person, work=work).key
    return HttpResponseRedirect(student_address(key), status=303)


def onward(request: HttpRequest, work: Work, visit: Visit | None) -> HttpResponse | None:
    """The redirects that take a browser from a personal link, which lasts, to a visit, which does not."""
    if visit:
        return visits.settle(request, visit)
    if not visits.is_browsing(request):
        return None
    student = student_of(work)
    return enter(work, f"link {student.id} {student.name} {student.email}")


def work_for(request: HttpRequest) -> tuple[Work, Visit | None]:
    key, work, visit = request.GET.get("key", ""), None, None
    if _PERSONAL.fullmatch(key):
        work = _LINKED.filter(key=key).first()
    elif visits.is_key(key):
        visit = visits.resume(request, next(iter(_TRUSTED.filter(key=key)), None))
        work = visit.work
    if not work:
        raise Refusal("no work", 404)
    return work, visit
