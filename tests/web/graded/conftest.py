import re
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from mock_lms import MockLms

import grader
from grader.course.documents import Documents
from grader.course.people.roster import Student

STUDENTS = [Student("ada", "Ada <Lovelace>", "ada@example.edu"), Student("bo", "Bo Chen", "bo@example.edu")]


@pytest.fixture
def models(django_project):
    """The tables, emptied afterwards."""
    from django.contrib.auth.models import User
    from lti_tool.models import LtiRegistration

    django_project.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    tables = import_module("grader.web.homework.models")
    yield tables
    for name in ("Assignment", "Selection", "Course", "Platform", "Invitation"):
        getattr(tables, name).objects.all().delete()
    User.objects.all().delete()
    LtiRegistration.objects.all().delete()


@pytest.fixture
def admin(models):
    return import_module("grader.web.administering")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return grader.build("birth-weight", out=tmp_path_factory.mktemp("hw"), students=STUDENTS, seed="graded")


@pytest.fixture
def links(admin, built):
    """Each student's personal link."""
    return dict(
        zip(("ada", "bo"), re.findall(r"/homework/\S+", admin.personal_links(built.folder)), strict=True)
    )


@pytest.fixture
def right(models):
    """A student's submit form, with the right answers but for those given."""
    from grader.web.homework.papers import enrolled_of, paper_of

    def form(student, **other):
        work = models.Work.objects.filter(student=student).latest("pk")
        (pack,) = Documents(paper_of(work.assignment).rules).packs([enrolled_of(work)])
        return {"do": "submit"} | {
            f"answer.{problem.name}.{part.id}": other.get(part.id, part.typed)
            for problem, solution in zip(pack.problems, pack.solutions, strict=True)
            for part in solution.parts
        }

    return form


@pytest.fixture
def terms(models):
    return models.Assignment.objects.update


@pytest.fixture
def days():
    return lambda number: datetime.now(UTC) + timedelta(days=number)


@pytest.fixture
def elapse(models):
    """Makes every visit this much older."""
    from django.db.models import F

    def age(**time):
        models.Visit.objects.update(seen=F("seen") - timedelta(**time), ends=F("ends") - timedelta(**time))

    return age


@pytest.fixture
def proof_on():
    return lambda page: {"proof": re.search(r'name="proof" value="(.*?)"', page.text)[1]}


@pytest.fixture
def lms(admin, client):
    with MockLms() as mock:
        assert mock.register(client, admin.invite(mock.url)).status_code == 200
        yield mock


@pytest.fixture
def link(lms, client):
    return lms.add_link(client, "birth-weight", attempts="3")


@pytest.fixture
def deliver(models, lms, days):
    """Sends what is due, as if every pause were over and the LMS's clock had moved on."""
    sender = import_module("grader.web.lti.outbox").Sender()

    def send():
        models.Score.objects.update(not_before=days(-1))
        lms.written.clear()
        return sender.deliver_some()

    return send
