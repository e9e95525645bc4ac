"""The server's pages in a real browser."""

import pytest
from playwright.sync_api import expect

import grader

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 860}
expect.set_options(timeout=30_000)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def url(browser, serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home"), "--workers", 1) as (_, address):
        yield address


@pytest.fixture(scope="module")
def right():
    return [worked.typed for worked in grader.problem("birth-weight", 1)._review.posed.solution.parts]


@pytest.fixture
def page(browser, url):
    """Fails the test on a script error, a breach of the content policy or a request to another host."""
    faults = []
    with browser.new_context(viewport=DESKTOP, permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
    assert not faults


def test_a_problem_by_keyboard_alone(page, url, right):
    page.goto(url + "practice/birth-weight/1/")
    page.evaluate("window.stayed = true")
    boxes, press, write = page.get_by_role("textbox", name="Slope"), page.keyboard.press, page.keyboard.type
    for _ in range(12):
        press("Tab")
        if boxes.evaluate("box => box === document.activeElement"):
            break
    write("9,5")
    expect(page.locator("#reading-0")).to_have_text("Read as 9.5")
    press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Not yet")
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    expect(page.locator("#part-0 .working")).to_be_focused()
    boxes.fill(right[0])
    expect(page.locator("#part-0 .mark")).to_be_hidden()
    for place, answer in enumerate(right):
        page.locator(f"#part-{place} [type=text]").fill(answer)
        press("Enter")
    expect(page.get_by_role("status")).to_contain_text("All correct")
    expect(page.locator(".finish svg")).to_contain_text("Your line")
    assert page.evaluate("window.stayed")
    page.reload()
    expect(page.locator(".mark.correct:visible")).to_have_count(4)


def test_copying_and_a_lost_connection(page, url):
    page.goto(url + "practice/birth-weight/1/")
    assert page.locator(".brand img").evaluate("image => image.naturalWidth")
    page.get_by_text("Use these data").click()
    page.get_by_role("button", name="Copy for a spreadsheet").click()
    assert page.evaluate("navigator.clipboard.readText()").split()[:2] == ["ga", "weight"]
    page.context.set_offline(True)
    page.fill("#part-0 [type=text]", "0.5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("did not reach the server")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(page.locator("#part-0 .mark")).to_be_visible()


def test_without_javascript(browser, url, right):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(url + "practice/birth-weight/1/")
        page.fill("#part-0 [type=text]", right[0])
        page.keyboard.press("Enter")
        expect(page.locator("#part-0 .mark")).to_contain_text("Correct")
        page.get_by_role("button", name="Hint , part b").click()
        expect(page.locator("#part-1 .working")).to_contain_text("Formula")
        expect(page.locator("#part-0 .mark")).to_contain_text("Correct")
        assert page.url.endswith("#part-1")


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_page_is_accessible(page, url, viewport, accessibility_faults):
    page.set_viewport_size(viewport)
    page.goto(url + "practice/house-prices/1/")
    page.get_by_text("Use these data").click()
    page.fill("#part-0 [type=text]", "1")
    page.fill("#part-1 [type=text]", "what")
    page.locator("[type=radio]").first.check()
    page.click("#summary [value=check]")
    expect(page.locator(".mark")).to_have_count(3)
    page.click("[value=reveal]")
    expect(page.locator(".finish")).to_be_visible()
    assert not accessibility_faults(page)
    for path in ("", "nowhere/", "own-data/"):
        page.goto(url + path)
        assert not accessibility_faults(page)
    page.fill("#data", "\n".join(f"{at} {at * at % 11}" for at in range(14)))
    page.click("[value=start]")
    expect(page.locator("#part-0")).to_be_visible()
    assert not accessibility_faults(page)
