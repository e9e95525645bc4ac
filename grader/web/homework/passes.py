"""The keys that stand in for cookies, which a page in an LMS's frame may not have.

A key travels in the query string: Django and waitress log only paths, and these pages send no Referer.
"""

import re
from datetime import timedelta
from typing import Any

from django.core import signing

from grader.tables import csv_text
from grader.web import pages
from grader.web.homework.models import Assignment, Work
from grader.web.homework.papers import student_of
from grader.web.homework.replies import Refusal

LIFETIMES = {"student": timedelta(hours=24), "staff": timedelta(hours=4), "login": timedelta(minutes=10)}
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


def work_for(key: str) -> Work:
    """A personal link lasts. An LMS's student needs a pass from a recent launch."""
    works = Work.objects.select_related("assignment", "issued")
    if _PERSONAL.fullmatch(key):
        work = works.filter(key=key, assignment__course=None).first()
    else:
        trusted = works.filter(assignment__course__platform__registration__is_active=True)
        work = trusted.filter(key=verified("student", key) or "").first()
    if not work:
        raise Refusal("no work", 404)
    return work
