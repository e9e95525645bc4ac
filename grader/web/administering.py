"""What `grader admin` does. `grader.administration()` sets Django up and gives this module."""

import secrets
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from lti_tool.models import LtiRegistration

from grader.course.lookup import described
from grader.errors import GraderError
from grader.tables import fold, printable, quoted
from grader.web import pages
from grader.web.homework import deciding, folders, passes
from grader.web.homework.models import Platform, Score, Work
from grader.web.homework.papers import student_of
from grader.web.lti import outbox, registering

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


class Registered(NamedTuple):
    number: int
    origin: str
    client: str
    is_active: bool
    deployments: list[tuple[str, bool]]
    waiting: int
    failing: int


def address() -> str:
    return settings.GRADER_URL or DEFAULT_ADDRESS


def make_login(name: str, own_folders: Iterable[Path | str] = (), *, reset: bool = False) -> str | None:
    """Let `name` manage these folders. Returns the password, if the login is new or is to be `reset`."""
    assignments = [folders.take_in(folder) for folder in own_folders]
    try:
        User(username=name).clean_fields(exclude=["password"])
    except ValidationError:
        raise GraderError(f"{quoted(name)} cannot be a login. Use letters, digits and @ . + - _") from None
    with transaction.atomic():
        user, is_new = User.objects.get_or_create(username=name)
        for assignment in assignments:
            assignment.instructors.add(user)
        if not (is_new or reset):
            return None
        user.set_password(password := secrets.token_urlsafe(15))
        user.save()
    return password


def remove_login(name: str) -> None:
    if not User.objects.filter(username=name).delete()[0]:
        raise GraderError(f"There is no login {quoted(name)}.")


def personal_links(folder: Path | str) -> str:
    """A CSV table."""
    return passes.links_table(folders.take_in(folder), address())


def invite(lms: str) -> str:
    """An address that registers the LMS at `lms`, once."""
    return pages.with_query(address() + pages.url("lti-register"), key=registering.invite(lms))


def platforms() -> list[Registered]:
    found = []
    for platform in Platform.objects.order_by("pk"):
        registration = platform.registration
        waiting = Score.objects.filter(assignment__course__platform=platform, is_waiting=True)
        deployments = list(registration.deployments.values_list("deployment_id", "is_active"))
        counts = waiting.count(), waiting.filter(failures__gt=0).count()
        found.append(
            Registered(
                platform.pk,
                platform.origin,
                registration.client_id,
                registration.is_active,
                deployments,
                *counts,
            )
        )
    return found


def _platform(number: int) -> Platform:
    if not (platform := Platform.objects.filter(pk=number).first()):
        raise GraderError(f"There is no platform {number}. `grader admin platforms` lists them.")
    return platform


def allow_deployment(platform: int, deployment: str) -> None:
    registering.allow_deployment(_platform(platform), deployment)


def set_trust(platform: int, is_trusted: bool) -> None:
    LtiRegistration.objects.filter(pk=_platform(platform).registration_id).update(is_active=is_trusted)


def work_of(who: str) -> list[Work]:
    """By id, email or student number. The same id on two platforms is two people: look before erasing."""
    found = [
        work
        for work in Work.objects.order_by("pk").iterator()
        if who.strip() and fold(who) in map(fold, ((own := student_of(work)).id, own.email, own.number))
    ]
    if not found:
        raise GraderError(f"No student has the id, email or student number {quoted(who)}.")
    return found


def describe(work: Work) -> str:
    course = work.assignment.course
    place = f"{course.title} at {course.platform.origin}" if course else "personal link"
    return printable(f"{described(student_of(work))}: {work.assignment.title} ({place})")


def erase(works: list[Work]) -> None:
    students = [student_of(work) for work in works]
    people = {
        fold(student.email)
        or (work.assignment.course and work.assignment.course.platform_id, student.id, student.name)
        for work, student in zip(works, students, strict=True)
    }
    if len(people) > 1:
        raise GraderError("Those may be different people. Give an email, or erase each from their own page.")
    for work in works:
        deciding.erase(work)


def deliver() -> None:
    for sender in outbox.start():
        sender.join()


def back_up(out: Path) -> None:
    """A consistent copy of the SQLite database, which may be in use."""
    if connection.vendor != "sqlite":
        raise GraderError("The database is PostgreSQL. Back it up with pg_dump, as docs/server.md shows.")
    if out.exists():
        raise GraderError(f"{out}: already exists. Choose another name.")
    if not out.parent.is_dir():
        raise GraderError(f"{out.parent}: there is no such folder. Make it first.")
    partial = out.with_name(f".{out.name}.partial")
    partial.touch(mode=0o600)
    connection.ensure_connection()
    with closing(sqlite3.connect(partial)) as copy:
        connection.connection.backup(copy)
    partial.replace(out)
