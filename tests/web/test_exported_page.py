"""`grader export --to page`, opened from disk in a real browser."""

import math

import pytest

import grader
from grader.exercise import markup
from grader.exercise.wording import line_latex
from grader.marking.bands import accepted
from grader.practice.catalogue import Catalogue
from grader.render.html import HtmlMarkdown

EXERCISE = """
title: Every kind </script>
show: [table]
data: {n: 12, x: {name: a, range: [0, 9]}, y: {name: b}, beta0: 3, beta1: [-3, 3], sigma: 1}
parts:
  - {ask: b1}
  - {ask: b0, tolerance: {absolute: 0.05}}
  - {ask: equation}
  - {ask: sigma2}
  - {ask: r2}
  - {ask: t_critical}
  - {ask: p_b1}
  - {ask: ci_b1}
  - {ask: slope_meaning, points: 0}
"""
ODD_TEXTS = ["0", "0.000", "0.0", "<0.001", "< 2e-16", "<0.05", "1.5", "−2,5", "3,266", "abc", ""]
# Types into the boxes and presses the button, as a student does.
ANSWER = """(cases) => cases.map(([number, place, texts]) => {
  const form = document.querySelectorAll(`[data-number="${number}"] form`)[place];
  form.querySelectorAll("[type=text]").forEach((box, at) => (box.value = texts[at]));
  form.querySelectorAll("[type=radio]").forEach((box) => (box.checked = box.value === texts[0]));
  form.querySelector("button").click();
  return [form.querySelector(".mark").classList[1], form.querySelector(".mark").textContent];
})"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "kinds.yaml").write_text(EXERCISE, encoding="utf-8")
    record = grader.build(folder / "kinds.yaml", out=folder / "hw", students=3, seed="practice").record
    grader.export_to(folder / "hw", "page", folder / "page.html")
    return record, folder / "page.html"


@pytest.fixture
def page(browser, exported):
    faults = []
    with browser.new_context(offline=True, viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        page.goto(exported[1].as_uri())
        yield page
    assert not faults


def answers_to(task, question):
    """The key, each edge of its band from both sides, and each known mistake."""
    if not task.term:
        return [[letter] for letter in "ABCDEFGHIJKL"[: len(question.options)]]
    key, numbers = list(question.key), [question.key, [-value for value in question.key]]
    for at, ends in enumerate(accepted(task.part, question)[: len(key)]):
        for end in ends:
            for value in (end, end * (1 + 1e-9), end * (1 - 1e-9)):
                numbers.append([*key[:at], value, *key[at + 1 :]])
    for mistake in question.mistakes:
        numbers.append([sum(ends) / 2 if ends else own for ends, own in zip(mistake.band, key, strict=False)])
    texts = [[f"{value:.14g}" for value in each] for each in numbers if all(map(math.isfinite, each))]
    return texts + [[text] for text in ODD_TEXTS if len(key) == 1]


def as_one_answer(task, texts):
    if task.kind == "equation":
        return f"y = {line_latex(*texts)}"
    return f"({', '.join(texts)})" if task.kind == "interval" else texts[0]


@pytest.mark.slow
def test_its_verdicts_agree_with_the_marker(page, exported):
    (drill,) = Catalogue([exported[0]], bank=False).drills
    cases = [
        (posed, place, task, texts)
        for posed in drill.first(6)
        for place, task in enumerate(drill.blueprint.tasks)
        for texts in answers_to(task, posed.variant.questions[place])
    ]
    shown = page.evaluate(ANSWER, [[posed.number, place, texts] for posed, place, _, texts in cases])
    marks = drill.marker.mark(
        [posed.variant for posed, *_ in cases],
        [{task.id: as_one_answer(task, texts)} for _, _, task, texts in cases],
    )
    hints = 0
    for (_, place, task, texts), (verdict, words), own in zip(cases, shown, marks, strict=True):
        mark = own[place]
        # A bound on anything but a p-value earns nothing either way.
        if texts[0].startswith("<") and not task.is_p_value:
            assert {verdict, mark.verdict} <= {"wrong", "unreadable"}
            continue
        assert verdict == mark.verdict, (task.id, texts)
        is_plain = HtmlMarkdown().inline(mark.reason) == mark.reason == markup.escape(mark.reason)
        if is_plain and mark.mistakes and not {"too-few-digits", "rounded-too-early"} & set(mark.mistakes):
            assert mark.reason in words
            hints += 1
    assert hints > 20
    assert {verdict for verdict, _ in shown} == {"correct", "wrong", "blank", "unreadable"}


@pytest.mark.slow
def test_another_problem_and_accessibility(page, accessibility_faults):
    page.get_by_role("button", name="Another problem").click()
    assert page.locator("article:visible h2").inner_text() == "Problem 2 of 20"
    page.get_by_role("textbox", name="Answer").first.fill("77")
    page.keyboard.press("Enter")
    assert page.locator(".mark.wrong").is_visible()
    page.evaluate("document.querySelectorAll('article[hidden]').forEach((each) => each.remove())")
    assert not accessibility_faults(page)


def test_it_holds_no_graded_data(exported):
    record, path = exported
    text = path.read_text(encoding="utf-8")
    (drill,) = Catalogue([record], bank=False).drills

    def is_in_page(variant):
        return ", ".join(drill.presenter.printed_data(variant)[1]) in text or variant.code in text

    assert is_in_page(drill.problem(1).variant)
    assert not any(is_in_page(enrolled.variants[0]) for enrolled in record.students)


def test_graded_choice_questions_are_left_out(tmp_path):
    for name in ("blood-pressure-trial", "unusual-fish"):
        grader.build(name, out=tmp_path / name, students=1)
    notes = grader.export_to(tmp_path / "blood-pressure-trial", "page", tmp_path / "page.html").notes
    text = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Random assignment protects" not in text and '<input type="radio"' not in text and "<input" in text
    assert any("Choice questions" in note for note in notes)
    with pytest.raises(grader.GraderError, match="all choices"):
        grader.export_to(tmp_path / "unusual-fish", "page", tmp_path / "page.html")
    grader.export_to(tmp_path / "unusual-fish", "page", tmp_path / "page.html", with_choices=True)
    assert '<input type="radio"' in (tmp_path / "page.html").read_text(encoding="utf-8")
