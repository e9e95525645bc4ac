from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from mock_lms import GRADING, MockLms

ADA = "1", "ada"


@pytest.fixture
def submit(client, lms, link, right):
    address = lms.launch(client, "ada", claims=link)
    return lambda **other: client.post(address, right("ada", **other))


@pytest.fixture
def staff(client, lms, link):
    return lms.launch(client, "t", "Instructor", link)


def test_only_a_submission_sends_a_score_and_just_once(lms, submit, deliver, client, staff):
    submit(b1="what")
    assert deliver() == 0
    submit(b1="9", b0="9", sigma2="9", prediction="-9")
    assert "1 waiting" in client.get(staff).text
    assert (deliver(), deliver(), lms.history[ADA]) == (1, 0, [0])
    assert "1 sent" in client.get(staff).text


def test_a_submission_and_its_score_are_stored_together_or_not_at_all(submit, models, monkeypatch):
    monkeypatch.setattr(models.Score.objects, "bulk_create", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        submit()
    assert not models.Attempt.objects.exists() and models.Work.objects.get().attempts_used == 0


@pytest.mark.parametrize("fault", [500, 409, 401, 302, "silence", "lost reply"])
def test_a_failure_is_shown_and_tried_again(lms, submit, deliver, client, staff, fault):
    from django.test import override_settings

    submit()
    lms.fault, lms.silence = lambda: fault, 0.5
    with override_settings(GRADER_LMS_TIMEOUT=0.3):
        deliver()
    page = client.get(staff).text
    assert "1 retrying" in page and (str(fault) if isinstance(fault, int) else "did not answer") in page
    lms.fault = lambda: None
    assert (deliver(), deliver(), lms.grades[ADA]) == (1, 0, 1)


def test_pauses_grow_to_a_limit_and_can_be_cut_short(lms, submit, deliver, models, days, client, staff):
    from grader.web.lti.outbox import Sender

    submit()
    lms.fault, pauses = lambda: 503, []
    for failures in (0, 3, 5000):
        models.Score.objects.update(failures=failures)
        deliver()
        pauses.append((models.Score.objects.get().not_before - days(0)).total_seconds())
    assert pauses[0] < 1.4 < 6 < pauses[1] < 12 < 590 < pauses[2] < 751
    assert Sender().deliver_some() == 0
    client.post(staff, {"do": "send"})
    assert Sender().deliver_some() == 1


def test_a_score_that_changes_in_flight_waits_its_turn_and_is_sent(lms, submit, deliver):
    from django.db import connection

    from grader.web.lti.outbox import Sender

    taken_by_another = []

    def meanwhile():
        submit(sigma2="99")
        taken_by_another.append(Sender().deliver_some())
        connection.close()

    submit()
    lms.fault = meanwhile
    deliver()
    lms.fault = lambda: None
    assert (taken_by_another, deliver(), lms.history[ADA]) == ([0], 1, [1, 0.6])


def test_a_hidden_score_stays_out_of_the_lms_until_release(
    lms, submit, deliver, terms, days, models, client, staff
):
    terms(shows_score=False)
    submit()
    assert deliver() == 0 and "1 held until release" in client.get(staff).text
    terms(due=days(-1), release="held")
    assert deliver() == 0
    terms(release="due")
    models.Work.objects.update(extension=days(1))
    assert deliver() == 0
    models.Work.objects.update(extension=None)
    assert (deliver(), lms.grades[ADA]) == (1, 1)


def test_scores_wait_for_a_grade_column(client, lms, link, right, deliver):
    address = lms.launch(client, "ada", claims=link | {f"{GRADING}claim/endpoint": None})
    client.post(address, right("ada"))
    assert deliver() == 0
    lms.launch(client, "t", "Instructor", link)
    assert (deliver(), lms.grades[ADA]) == (1, 1)


def test_replaced_exercises_no_longer_write_to_the_column(client, lms, submit, deliver):
    submit()
    lms.launch(client, "t", "Instructor", lms.add_link(client, "long-jump"))
    assert deliver() == 0


def test_no_score_or_token_goes_to_another_private_address(lms, submit, deliver, terms, models):
    submit()
    with MockLms() as bystander:
        terms(line_item=f"{bystander.url}/items/1?type_id=1")
        deliver()
    assert not bystander.paths and "neither the invited" in models.Score.objects.get().problem


def test_overrides_and_regrades_reach_the_lms(client, lms, submit, deliver, staff, models):
    submit(sigma2="99")
    page = staff.replace("?", f"students/{models.Work.objects.get().pk}/?")
    client.post(page, {"do": "override", "part": "birth-weight.sigma2", "points": "1", "reason": "Method"})
    deliver()
    client.post(staff.replace("?", "regrade/?"), {"do": "apply", "drop.birth-weight.b1": "on"})
    deliver()
    client.post(staff, {"do": "send"})
    deliver()
    assert lms.history[ADA] == [4 / 5, 3 / 4, 3 / 4]


def test_a_new_grade_column_gets_every_score(client, lms, link, submit, deliver):
    submit()
    deliver()
    moved = link[f"{GRADING}claim/endpoint"] | {"lineitem": f"{lms.url}/items/2?type_id=1"}
    lms.launch(client, "bo", claims=link | {f"{GRADING}claim/endpoint": moved})
    assert (deliver(), lms.grades["2", "ada"]) == (1, 1)


def test_regrades_and_submissions_at_once_leave_every_score_true(client, lms, link, right, staff, models):
    from django.db import connection
    from django.test import Client

    names = [f"u{number}" for number in range(8)]
    posts = [(lms.launch(client, name, claims=link), right(name)) for name in names]
    for points in (2, 4):
        posts.insert(
            points, (staff.replace("?", "regrade/?"), {"do": "apply", "points.birth-weight.b1": points})
        )

    def send(post):
        with closing(connection):
            return Client(headers={"Host": "localhost"}).post(*post).status_code

    with ThreadPoolExecutor(len(posts)) as pool:
        assert set(pool.map(send, posts)) == {303}
    scores = list(models.Score.objects.values_list("points", "maximum", "work__points"))
    assert scores in ([(6, 6, 6)] * 8, [(8, 8, 8)] * 8)


def test_a_large_class_costs_a_student_and_an_idle_sender_no_more(client, lms, link, right, models, terms):
    from django.db import connection

    from grader.web.lti.outbox import Sender

    if connection.vendor != "sqlite":
        pytest.skip("counts the steps of SQLite's virtual machine")

    def steps_for(name):
        steps = []
        address, form = lms.launch(client, name, claims=link), right(name)
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        lms.launch(client, f"friend of {name}", claims=link)
        assert client.post(address, form, follow=True).status_code == client.get("/").status_code == 200
        assert Sender().deliver_some() == 0
        connection.connection.set_progress_handler(None, 1)
        return len(steps)

    lms.launch(client, "t", "Instructor", link)
    terms(shows_score=False)
    small, assignment = steps_for("ada"), models.Assignment.objects.get()
    works = models.Work.objects.bulk_create(models.Work(assignment=assignment, student=n) for n in range(500))
    models.Score.objects.bulk_create(
        models.Score(work=work, assignment=assignment, points=0, maximum=5) for work in works
    )
    assert steps_for("bo") < small + 500
