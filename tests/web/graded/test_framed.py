import re

import pytest
from deadline import Server
from mock_lms import MockLms

pytestmark = pytest.mark.slow


def test_homework_in_another_sites_frame_and_every_page_is_accessible(
    browser, accessibility_faults, tmp_path, database_for
):
    with Server(tmp_path, database_for(tmp_path), workers=1) as server, MockLms() as lms:
        tool, invitation = f"http://localhost:{server.port}", server.admin("invite", lms.url)
        page = browser.new_page(viewport={"width": 375, "height": 700})

        def visit(address):
            page.goto(tool + address)
            assert accessibility_faults(page) == [], page.title()

        visit(invitation[invitation.index("/lti/") :])
        lms.register(server.browser, invitation)
        link = lms.add_link(server.browser, ["birth-weight", "library-visits"])
        fields = lms.launch_form(server.browser, "ada", claims=link)
        inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
        page.goto(f"{lms.url}/keys")
        page.set_content(
            f'<form method="post" target="tool" action="{tool}/lti/launch/">{inputs}'
            '<button>Go</button></form><iframe name="tool" height="600"></iframe>'
        )
        referers = []
        page.on("request", lambda request: referers.append(request.headers.get("referer", "")))
        page.click("button")
        frame = page.frame_locator("iframe")
        frame.locator("[name='answer.birth-weight.b1']").fill("1/4")
        frame.get_by_text("Draft saved.").wait_for()
        assert frame.locator("#reading-0").inner_text() == "Read as 0.25"
        frame.get_by_role("button", name="Submit").dblclick()
        frame.get_by_text("1 of 1 used").wait_for()
        assert not any("key=" in each for each in referers)

        staff = lms.launch(server.browser, "tess", "Instructor", link)
        for address in (
            lms.launch(server.browser, "bo", claims=link),
            lms.launch(server.browser, "tess", "Instructor", lms.linking),
            re.sub(r"\d+/\?", "?", staff),
            *(staff.replace("?", f"{part}?") for part in ("", "regrade/", "students/1/")),
            "/instructor/sign-in/",
            "/homework/",
            "/homework/signed-out/",
        ):
            visit(address)


def test_a_launch_into_a_window_leaves_no_address_that_another_browser_can_open(
    browser, tmp_path, database_for
):
    with Server(tmp_path, database_for(tmp_path), workers=1) as server, MockLms() as lms:
        lms.register(server.browser, server.admin("invite", lms.url))
        fields = lms.launch_form(server.browser, "ada", claims=lms.add_link(server.browser, "birth-weight"))
        inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
        page, visited = browser.new_page(), []
        page.goto(f"{lms.url}/keys")
        action = f"http://localhost:{server.port}/lti/launch/"
        page.set_content(f'<form method="post" action="{action}">{inputs}<button>Go</button></form>')
        page.on("request", lambda request: visited.append(request.url))
        page.click("button")
        page.locator("[name='answer.birth-weight.b1']").fill("1/4")
        page.get_by_role("button", name="Submit").click()
        page.get_by_text("1 of 1 used").wait_for()
        stranger = browser.new_page()
        assert {stranger.goto(each).status for each in visited if "key=" in each} == {403}
