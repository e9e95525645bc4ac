"""Against another project's LTI platform, over loopback. .ci/test-server installs it."""

import os
import re
import subprocess
import time
from html import unescape
from pathlib import Path

import pytest
import requests
from deadline import Server
from mock_lms import TERMS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("OPEN_EDX_PYTHON" not in os.environ, reason="needs OPEN_EDX_PYTHON"),
]


class Course:
    def __init__(self, server, site):
        self.server, self.site, self.tool = server, site, server.browser.site

    def form(self, user, role, link="block", **more):
        login = requests.get(f"{self.site}/start", {"user": user, "role": role, "link": link, **more}).json()
        return requests.get(login).json()

    def launch(self, form):
        return requests.post(f"{self.tool}/lti/launch/", form)

    def state(self):
        return requests.get(f"{self.site}/state").json()


@pytest.fixture(scope="module")
def course(tmp_path_factory, database_for):
    home = tmp_path_factory.mktemp("home")
    with Server(home, database_for(home), workers=1) as server:
        command = [
            os.environ["OPEN_EDX_PYTHON"],
            Path(__file__).with_name("open_edx.py"),
            server.browser.site,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as platform:
            try:
                site = platform.stdout.readline().strip()
                pasted = {
                    "issuer": site,
                    "client_id": "edx-client",
                    "deployments": "1",
                    "authorization_endpoint": f"{site}/auth",
                    "token_endpoint": f"{site}/token",
                    "jwks_uri": f"{site}/keys",
                }
                invitation = server.admin("invite", site)
                assert server.browser.post(invitation[invitation.index("/lti/") :], pasted).ok
                made = Course(server, site)
                picker = made.launch(made.form("tess", "instructor", "pick")).url
                page = requests.post(picker, TERMS | {"exercise": "birth-weight"}).text
                target, token = re.search(r'action="(.*?)".*name="JWT" value="(.*?)"', page, re.S).groups()
                assert requests.post(unescape(target), {"JWT": token}).ok
                yield made
            finally:
                platform.kill()


def test_deep_link_launch_and_passback(course):
    assert course.state()["items"][0]["lineItem"]["scoreMaximum"] == 5
    own = course.launch(course.form("ada", "student")).url
    staff = course.launch(course.form("tess", "staff"))
    explained = requests.get(
        course.tool + unescape(re.search(r'href="([^"]*students/[^"]*)"', staff.text)[1])
    )
    slope = re.search(r"The answer is <kbd>(.*?)</kbd>", explained.text)[1]
    assert "1 of 5" in requests.post(own, {"do": "submit", "answer.birth-weight.b1": slope}).text
    for _ in range(100):
        if scores := course.state()["scores"]:
            break
        time.sleep(0.2)
    assert [(each["userId"], each["scoreGiven"], each["scoreMaximum"]) for each in scores] == [("ada", 1, 5)]
    assert course.server.log.read_text(encoding="utf-8") == ""


@pytest.mark.parametrize("fault", ["signature", "issuer", "audience", "deployment", "expired"])
def test_a_faulty_launch_is_refused_by_name(course, fault):
    reply = course.launch(course.form("eve", "student", fault=fault))
    assert reply.status_code in (400, 403) and fault in re.search("<h1>(.*)</h1>", reply.text)[1]


def test_a_launch_works_once(course):
    form = course.form("tess", "staff")
    assert [course.launch(form).status_code for _ in range(2)] == [200, 400]


@pytest.mark.parametrize("role", ["student", "Community TA"])
def test_a_learner_cannot_pick_content(course, role):
    assert "for instructors" in course.launch(course.form("eve", role, "pick")).text
