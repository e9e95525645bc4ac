"""Visits in real Chromium, with a profile of its own and third-party cookies blocked."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from deadline import Server
from mock_lms import MockLms

pytestmark = pytest.mark.slow
SLOPE = "[name='answer.birth-weight.b1']"
BLOCK_THIRD_PARTY, BLOCK_ALL = {"cookie_controls_mode": 1}, {"default_content_setting_values": {"cookies": 2}}


class Site:
    def __init__(self, server, lms):
        self.server, self.lms, self.tool = server, lms, f"http://localhost:{server.port}"
        lms.register(server.browser, server.admin("invite", lms.url))
        self.link = lms.add_link(server.browser, "birth-weight")

    def launch(self, context, user, role="Learner", target="tool"):
        """In a new tab. Gives the frame that holds our page."""
        fields = self.lms.launch_form(self.server.browser, user, role, self.link)
        inputs = "".join(f'<input type="hidden" name="{k}" value="{v}">' for k, v in fields.items())
        page = context.new_page()
        page.goto(f"{self.lms.url}/keys")
        page.set_content(
            f'<form method="post" target="{target}" action="{self.tool}/lti/launch/">{inputs}'
            '<button>Go</button></form><iframe name="tool" width="1100" height="600"></iframe>'
        )
        frame = page.frame(target) or page.main_frame
        page.click("button")
        frame.wait_for_url(re.compile("key="))
        return frame

    def fall_silent(self):
        """As if no page had reported for a long time."""
        self.server.rows("UPDATE homework_visit SET seen = '2000-01-01 00:00:00' RETURNING id")


@pytest.fixture(scope="module")
def site(tmp_path_factory, database_for):
    home = tmp_path_factory.mktemp("home")
    with Server(home, database_for(home)) as server, MockLms() as lms:
        yield Site(server, lms)


@pytest.fixture
def computer(browser, tmp_path):
    @contextmanager
    def start(cookies=BLOCK_THIRD_PARTY):
        (tmp_path / "Default").mkdir()
        (tmp_path / "Default/Preferences").write_text(json.dumps({"profile": cookies}), encoding="utf-8")
        with browser.browser_type.launch_persistent_context(
            tmp_path,
            executable_path=shutil.which("chromium"),
            ignore_default_args=["--disable-back-forward-cache"],
        ) as context:
            context.set_default_timeout(15_000)
            context.clock.install()
            yield context

    return start


def wake(frame):
    """Moves the browser's clock on, and gives the status of the page's next report."""
    with frame.page.expect_response("**/still-open/") as reply:
        frame.page.clock.fast_forward("01:00:00")
    return reply.value.status


@pytest.mark.parametrize("target", ["tool", "_self"])
def test_the_next_persons_launch_clears_an_instructors_open_page(site, computer, target):
    with computer() as context:
        staff = site.launch(context, "tess", "Instructor", target)
        site.launch(context, "tess", "Instructor", target).page.close()
        assert wake(staff) == 204
        site.launch(context, "ada", target=target).page.close()
        assert wake(staff) == 403
        staff.get_by_text("You are signed out").wait_for()


def test_a_closed_report_lapses_and_an_open_one_does_not(site, computer):
    site.lms.launch(site.server.browser, "ada", claims=site.link)
    with computer() as context:
        staff = site.launch(context, "tess", "Instructor", "_self")
        staff.get_by_text("Class report").click()
        staff.wait_for_url("**/report/*")
        site.fall_silent()
        assert wake(staff) == 204
        address = staff.url
        assert staff.goto(address).status == 200
        staff.page.close()
        site.fall_silent()
        assert context.new_page().goto(address).status == 403


def test_back_neither_shows_an_instructors_page_nor_sends_its_form_again(site, computer):
    with computer() as context:
        page = site.launch(context, "tess", "Instructor", "_self").page
        page.get_by_role("link", name="Regrade").click()
        page.get_by_role("button", name="Preview").click()
        page.get_by_text("What would change").wait_for()
        page.goto(f"{site.lms.url}/keys")
        site.fall_silent()
        for _ in range(3):
            page.go_back(wait_until="commit")
            page.get_by_text("This page has expired").wait_for()


@pytest.mark.parametrize("cookies", [BLOCK_THIRD_PARTY, BLOCK_ALL])
def test_a_student_who_loses_the_network_and_sleeps_still_submits(site, computer, cookies):
    with computer(cookies) as context:
        frame = site.launch(context, next(iter(cookies)))
        context.set_offline(True)
        frame.fill(SLOPE, "1/4")
        frame.get_by_role("button", name="Submit").click()
        frame.get_by_text("Not sent: there is no connection").wait_for()
        site.fall_silent()
        context.set_offline(False)
        frame.get_by_role("button", name="Submit").click()
        frame.get_by_text("1 of 1 used").wait_for()
        assert frame.input_value(SLOPE) == "1/4"
        assert len(context.cookies()) == (cookies == BLOCK_THIRD_PARTY)


def test_signing_out_saves_the_last_keystrokes_and_back_shows_nothing(site, computer):
    with computer() as context:
        page = site.launch(context, "bo", target="_self").page
        page.fill(SLOPE, "0.31")
        page.get_by_role("button", name="Sign out").click()
        page.get_by_text("You are signed out").wait_for()
        page.go_back(wait_until="commit")
        page.get_by_text("This page has expired").wait_for()
        assert site.launch(context, "bo").input_value(SLOPE) == "0.31"


def test_a_visit_that_ends_leaves_unsaved_answers_on_show(site, computer):
    with computer() as context:
        frame = site.launch(context, "cy")
        site.launch(context, "di").page.close()
        frame.fill(SLOPE, "0.27")
        frame.get_by_text("no longer takes answers").wait_for()
        assert wake(frame) == 403
        frame.get_by_role("button", name="Submit").click()
        frame.get_by_text("birth-weight.b1: 0.27").wait_for()
