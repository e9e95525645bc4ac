import html
import re
from types import SimpleNamespace

import pytest

import grader

PROBLEM = "/practice/birth-weight/1/"
PASTED = {"data": "<i>x</i>\t$y*\n2\t51\n4\t58\n5\t70\n8\t77", "ask": ["b1", "b0"]}


@pytest.fixture
def catalogue(django_project):
    from grader.web import site

    return site.catalogue()


@pytest.fixture
def right(catalogue):
    return {each.id: each.typed for each in catalogue.drill("birth-weight").problem(1).solution.parts}


def verdicts(response):
    return re.findall(r'class="mark ([\w-]+)"', response.text)


def test_the_home_page_lists_the_bank(client):
    text = html.unescape(client.get("/").text)
    for each in grader.list_exercises():
        assert each.title in text
        assert f'href="/practice/{each.name}/"' in text


def test_exercises_can_be_solved_and_need_no_inline_code(client, catalogue):
    for drill in catalogue.drills[::3]:
        answers = {f"answer.{each.id}": each.typed for each in drill.problem(1).solution.parts}
        helps = {f"help.{task.id}": "2" for task in drill.blueprint.tasks}
        response = client.post(f"/practice/{drill.slug}/1/", answers | helps)
        assert verdicts(response) == ["correct"] * len(answers)
        assert "All correct" in response.text
        assert not re.search(r"<style|\sstyle=|<script>|(src|href)=\"(https?:)?//", response.text)


def test_an_address_always_gives_the_same_problem(client):
    first, second = (client.get("/practice/birth-weight/").url for _ in range(2))
    assert first != second
    assert client.get(first).text == client.get(first).text
    assert client.get(first + "data.csv").text != client.get(second + "data.csv").text


def test_the_answer_appears_only_at_the_last_step(client, right):
    steps = [{"do": "read"}, {"do": "check:b1"}, {"do": "hint:b1"}, {"do": "hint:b1", "help.b1": "1"}]
    shown = [right["b1"] in client.post(PROBLEM, step | {"answer.b1": "9"}).text for step in steps]
    assert shown == [False, False, False, True]


def test_only_what_was_checked_is_marked(client, right):
    form = {"answer.b1": right["b1"], "answer.b0": "1", "answer.sigma2": "2", "checked.sigma2": "3"}
    assert verdicts(client.post(PROBLEM, form | {"do": "check:b1"})) == ["correct"]


def test_the_echo_gives_no_verdict(client, right):
    response = client.post(PROBLEM, {"answer.b1": right["b1"], "answer.b0": "−5,1 kg", "do": "read"})
    assert "Read as <b>−5.1</b>" in response.text
    assert not verdicts(response)
    assert not response.cookies


def test_skills_are_remembered_and_can_be_forgotten(client, right):
    assert not client.post(PROBLEM, {"answer.b1": "dunno"}).cookies
    client.post(PROBLEM, {"answer.b1": right["b1"], "answer.b0": "77"})
    home = client.get("/").text
    assert re.search("Right once.*?slope.*?Needs work.*?intercept", home, re.DOTALL)
    assert "Another go at intercept" in home
    client.post("/forget/")
    assert "Your skills" not in client.get("/").text


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://localhost:1"}])
def test_another_site_cannot_change_them(client, headers):
    assert not client.post(PROBLEM, {"answer.b1": "77"}, headers=headers).cookies
    assert client.post("/forget/", headers=headers).status_code == 403


def test_typed_text_stays_text(client):
    assert "<i>" not in client.post(PROBLEM, {"answer.b1": '"><i>1'}).text
    assert "<i>" not in client.get("/practice/birth-weight/%3Ci%3E/").text
    response = client.post("/own-data/", PASTED | {"do": "reveal"})
    assert "0 of 2 right" in response.text
    assert "<i>" not in response.text


def test_own_data_is_marked(client):
    response = client.post("/own-data/", PASTED | {"answer.b1": "4.48", "answer.b0": "0"})
    assert verdicts(response) == ["correct", "wrong"]
    refused = client.post("/own-data/", PASTED | {"data": "1 2\n2 oops\n3 5"})
    assert refused.status_code == 422
    assert "line 2" in refused.text
    assert "2 oops\n3 5</textarea>" in refused.text


def test_own_data_can_be_switched_off(client):
    from django.test import override_settings

    with override_settings(GRADER_OWN_DATA=False):
        assert client.post("/own-data/", PASTED).status_code == 404
        assert "/own-data/" not in client.get("/").text


@pytest.mark.parametrize(
    ("path", "form", "status"),
    [
        ("/practice/nothing/", None, 404),
        ("/practice/birth-weight/0/", None, 404),
        ("/practice/birth-weight/1000000/", None, 404),
        ("/static/settings.py", None, 404),
        (PROBLEM, {"do": "hint:nothing"}, 400),
        (PROBLEM, {"do": "hint"}, 400),
        (PROBLEM, {"answer.b1": "1" * 300_000}, 400),
        (PROBLEM, {str(at): "" for at in range(500)}, 400),
        (PROBLEM, {"answer.b1": "1e999", "answer.b0": "\0" + "9" * 5_000, "help.b1": "9"}, 200),
        ("/own-data/", PASTED | {"level": "high"}, 400),
        ("/own-data/", PASTED | {"level": "nan"}, 422),
    ],
)
def test_bad_requests_get_a_page_of_ours(client, path, form, status):
    response = client.post(path, form) if form else client.get(path)
    assert response.status_code == status
    assert "Regression practice" in response.text
    assert "default-src 'none'" in response["Content-Security-Policy"]


def test_an_unknown_host_name_is_refused(client):
    assert client.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_a_flood_is_refused_and_others_are_not(client):
    from django.test import override_settings

    with override_settings(GRADER_RATE_LIMIT=1):
        statuses = [client.get("/static/icon.svg").status_code for _ in range(40)]
        assert statuses[:10] == [200] * 10
        assert 429 in statuses
        assert client.get("/static/icon.svg", REMOTE_ADDR="127.0.0.2").status_code == 200


def test_a_class_behind_one_address_is_never_refused(django_project):
    from grader.web.guards import BURST_SECONDS, Allowance

    # 300 students each make five requests at once, and then three every four seconds.
    times = iter([0.0] * 1_500 + [at / 225 for at in range(20_000)])
    rate = django_project.GRADER_RATE_LIMIT
    allowance = Allowance(rate, rate * BURST_SECONDS, lambda: next(times))
    request = SimpleNamespace(META={"REMOTE_ADDR": "127.0.0.1"})
    assert all(allowance.admits(request) for _ in range(21_500))
