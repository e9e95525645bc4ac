import re

import grader

TRIAL = "/practice/blood-pressure-trial/7/"


def asked(client, address):
    return set(re.findall(r'name="answer\.([\w-]+)"', client.post(address, {"do": "reveal"}).text))


def test_a_folders_choice_questions_leave_practice_until_all_may_see_the_solution(
    client, admin, models, terms, days, tmp_path
):
    whole, data = asked(client, TRIAL), client.get(f"{TRIAL}data.csv").text
    assert "Random assignment protects" in client.post(TRIAL, {"do": "reveal"}).text
    grader.build("blood-pressure-trial", out=tmp_path / "hw", students=1)
    admin.personal_links(tmp_path / "hw")
    numbers = whole - {"causation", "conclusion"}
    assert asked(client, TRIAL) == numbers != whole
    shown = client.post(TRIAL, {"do": "reveal"}).text
    assert "Random assignment protects" not in shown and "set as graded work" in shown
    assert client.post(TRIAL, {"do": "working:causation"}).status_code == 400
    assert client.get(f"{TRIAL}data.csv").text == data
    assert "causation" not in asked(client, "/practice/library-visits/1/")
    terms(due=days(-1), release="held")
    assert asked(client, TRIAL) == numbers
    terms(release="due")
    assert asked(client, TRIAL) == whole
    models.Work.objects.update(extension=days(1))
    assert asked(client, TRIAL) == numbers


def test_an_exercise_of_choices_alone_is_withheld_while_an_lms_sets_it(client, lms, terms):
    link = lms.add_link(client, "unusual-fish")
    assert client.get("/practice/unusual-fish/1/").status_code == 404
    lms.launch(client, "ada", claims=link)
    refused = client.get("/practice/unusual-fish/1/")
    assert refused.status_code == 404 and "set as graded work" in refused.text
    assert "unusual-fish" not in client.get("/").text
    terms(release="now")
    assert client.get("/practice/unusual-fish/1/").status_code == 200


def test_an_activity_that_was_never_saved_does_not_withhold_for_ever(client, lms, models, days):
    lms.add_link(client, "unusual-fish")
    models.Selection.objects.update(picked=days(-121))
    assert client.get("/practice/unusual-fish/1/").status_code == 200
