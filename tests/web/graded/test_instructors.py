import csv
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from html import unescape

import pytest
from mock_lms import TERMS

import grader
from grader.errors import GraderError


@pytest.fixture
def sign_in(client, monkeypatch):
    from grader.web.guards import Allowance

    monkeypatch.setattr("grader.web.instructor.signing_in._guesses", Allowance(0.001, 4))

    def attempt(name, password):
        client.get("/instructor/sign-in/")
        token = client.cookies["csrftoken"].value
        return client.post(
            "/instructor/sign-in/", {"username": name, "password": password, "csrfmiddlewaretoken": token}
        )

    return attempt


@pytest.fixture
def home(admin, built, sign_in, models):
    """The assignment's page, signed in."""
    assert sign_in("tess", admin.make_login("tess", [built.folder])).status_code == 303
    return f"/instructor/{models.Assignment.objects.get().pk}/"


@pytest.fixture
def post(client):
    return lambda page, form: client.post(
        page, form | {"csrfmiddlewaretoken": client.cookies["csrftoken"].value}
    )


@pytest.fixture
def ada(home, models):
    return f"{home}students/{models.Work.objects.get(student='ada').pk}/"


def test_there_is_no_way_in_without_a_login_and_guessing_is_limited(client, models, sign_in):
    from django.contrib.auth.models import User

    assert not User.objects.exists()
    assert client.get("/instructor/")["Location"] == "/instructor/sign-in/"
    assert [sign_in("admin", "admin").status_code for _ in range(5)] == [403] * 4 + [429]


def test_a_login_has_only_its_own_folders_and_needs_csrf_tokens(client, admin, home, sign_in):
    assert client.get(home)["X-Frame-Options"] == "DENY"
    assert not (client.cookies["sessionid"]["max-age"] or client.cookies["sessionid"]["expires"])
    assert home in client.get("/instructor/").text
    assert client.post(home, TERMS).status_code == 403
    sign_in("other", admin.make_login("other"))
    assert home not in client.get("/instructor/").text
    assert client.get(f"{home}links.csv").status_code == 404
    assert admin.make_login("other") is None and admin.make_login("other", reset=True)
    assert client.get("/instructor/").status_code == 302


def test_dates_are_read_in_the_chosen_zone(client, home, ada, post, models):
    terms = TERMS | {"zone": "America/New_York", "due": "2030-07-01T17:00", "attempts": "4"}
    assert post(home, terms).status_code == 303
    assert models.Assignment.objects.get().due == datetime(2030, 7, 1, 21, tzinfo=UTC)
    assert 'value="2030-07-01T17:00"' in client.get(home).text
    for bad in (
        {"attempts": "0"},
        {"due": "soon"},
        {"due": "2030-11-03T01:30"},
        {"opens": "2031-01-01T00:00"},
        {"zone": "x"},
    ):
        assert post(home, terms | bad).status_code == 422
    post(ada, {"do": "extend", "extension": "2030-07-02T17:00", "extra_attempts": "1"})
    assert models.Work.objects.get(extra_attempts=1).extension == datetime(2030, 7, 2, 21, tzinfo=UTC)


def test_marks_report_and_explanation_are_the_command_lines(
    client, links, right, home, ada, post, built, tmp_path
):
    forms = {"ada": right("ada", b1="0.5", sigma2="99"), "bo": right("bo", b0="")}
    with (tmp_path / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["student", "b1", "b0", "sigma2", "prediction"])
        for name, form in forms.items():
            client.post(links[name], form)
            table.writerow([name, *list(form.values())[1:]])
    folder = shutil.copytree(built.folder, tmp_path / "hw")
    grader.grade(folder, tmp_path / "answers.csv", feedback=False)
    grader.override(folder, "ada", "sigma2", 0.5, reason="Method")
    post(ada, {"do": "override", "part": "birth-weight.sigma2", "points": "0,5", "reason": "Method"})
    grader.regrade(folder, drop="b1", no_lower=True)
    post(f"{home}regrade/", {"do": "apply", "drop.birth-weight.b1": "on", "no_lower": "on"})
    grader.write_gradebook(folder, folder / "results/moodle.csv", to="moodle")
    for name in ("marks.csv", "grades.csv", "moodle.csv"):
        assert client.get(home + name).content == (folder / "results" / name).read_bytes()
    assert "into a column out of 4<" in client.get(home).text
    report = re.sub(r"(?s)\n<nav.*?</nav>", "", client.get(f"{home}report/").text)
    assert report == (folder / "results/report.html").read_text(encoding="utf-8")
    assert grader.explain_in_words(folder, "ada", "prediction").strip()[-300:] in unescape(
        client.get(ada).text
    )


def test_a_bad_override_or_regrade_changes_nothing(client, links, right, home, ada, post, models):
    client.post(links["ada"], right("ada", sigma2="99"))
    override = {"do": "override", "part": "birth-weight.sigma2", "points": "1", "reason": "Method"}
    for bad in ({"points": "3"}, {"points": "nan"}, {"points": ""}, {"reason": " "}, {"part": "x"}):
        assert post(ada, override | bad).status_code == 422
    for name in ("points", "tolerance"):
        for bad in ("-1", "nan", "inf", "lots"):
            assert post(f"{home}regrade/", {"do": "apply", f"{name}.birth-weight.b1": bad}).status_code == 422
    preview = post(f"{home}regrade/", {"do": "preview", "tolerance.birth-weight.sigma2": "100"}).text
    assert "1 would gain" in preview and "may be unfair" in preview
    assert models.Work.objects.get(student="ada").points == 3


def test_a_regrade_during_a_submission_is_not_missed(links, right, home, post, models, days):
    from grader.web.homework.submitting import submit

    work = models.Work.objects.select_related("assignment").get(student="ada")
    post(f"{home}regrade/", {"do": "apply", "points.birth-weight.b1": "6"})
    submit(
        work,
        {name.removeprefix("answer."): text for name, text in right("ada").items() if name != "do"},
        days(0),
    )
    assert models.Work.objects.get(student="ada").points == 10


def test_an_erased_student_leaves_no_trace_and_does_not_return(
    client, admin, links, right, ada, post, built, models
):
    client.post(links["ada"], right("ada"))
    post(ada, {"do": "override", "part": "birth-weight.b1", "points": "0", "reason": "Copied"})
    admin.erase(admin.work_of("ADA@example.edu"))
    assert "Lovelace" not in admin.personal_links(built.folder)
    assert client.get(links["ada"]).status_code == 404 and client.get(links["bo"]).status_code == 200
    assert not models.Attempt.objects.exists()
    assert [bytes(each.decisions) for each in models.Work.objects.all()] == [b"{}"]


def test_a_link_can_be_replaced_which_ends_the_windows_that_it_opened(client, links, ada, post):
    student = type(client)(headers={"Host": "localhost", "Accept": "text/html"})
    opened = student.get(links["ada"], follow=True).redirect_chain[-1][0]
    post(ada, {"do": "relink"})
    new = re.search(r"/homework/\?[^<]+", client.get(ada).text)[0]
    assert [client.get(each).status_code for each in (links["ada"], new)] == [404, 200]
    assert student.get(opened).status_code == 403


def test_a_login_lapses_once_its_pages_close_and_signing_out_ends_it(client, home, post, proof_on, elapse):
    proof = proof_on(client.get(home))
    elapse(minutes=4)
    assert client.get(home)["Location"] == "/instructor/sign-in/"
    assert post(home, TERMS | proof)["Location"] == f"{home}?said=saved"
    session = client.cookies["sessionid"].value
    assert client.post("/homework/sign-out/", proof)["Location"] == "/instructor/sign-in/"
    client.cookies["sessionid"] = session
    assert post(home, TERMS | proof)["Location"] == "/instructor/sign-in/"


def test_a_students_link_in_the_same_browser_ends_a_login(client, home, links):
    client.get(home, headers={"Accept": "text/html"}, follow=True)
    assert client.get(home).status_code == 200
    client.get(links["ada"], headers={"Accept": "text/html"}, follow=True)
    assert client.get(home)["Location"] == "/instructor/sign-in/"


def test_taking_a_folder_in_again_keeps_a_regrade_made_here(admin, built, home, post, client):
    post(f"{home}regrade/", {"do": "apply", "points.birth-weight.b1": "6"})
    admin.personal_links(built.folder)
    assert "Out of 10" in client.get(home).text


def test_a_regrade_in_the_folder_keeps_the_rules_that_were_changed_only_here(
    admin, built, home, post, client, tmp_path
):
    post(f"{home}regrade/", {"do": "apply", "points.birth-weight.b1": "6", "drop.birth-weight.b0": "on"})
    folder = shutil.copytree(built.folder, tmp_path / "hw")
    for change, most in (({"drop": "b1"}, 3), ({"restore": "b1"}, 9)):
        grader.regrade(folder, **change)
        admin.personal_links(folder)
        assert f"Out of {most}" in client.get(home).text


def test_a_submission_during_a_regrade_is_taken_and_regraded(links, right, client, home, models, monkeypatch):
    from django.db import connection

    from grader.course.rules import revised
    from grader.web.homework import deciding

    client.post(links["ada"], right("ada"))
    late = [right("bo", sigma2="99")]

    def revise(record):
        if late:
            assert not connection.in_atomic_block
            assert client.post(links["bo"], late.pop()).status_code == 303
        return revised(record, drop=["birth-weight.sigma2", "birth-weight.b0"])

    monkeypatch.setattr("grader.web.homework.papers.GROUP_STUDENTS", 1)
    deciding.regrade(models.Assignment.objects.get(), revise)
    assert dict(models.Work.objects.values_list("student", "points")) == {"ada": 2, "bo": 2}


def test_an_override_during_a_submission_is_not_missed(right, ada, post, models, days):
    from grader.web.homework.submitting import submit

    work = models.Work.objects.select_related("assignment").get(student="ada")
    post(ada, {"do": "override", "part": "birth-weight.b0", "points": "1", "reason": "Excused"})
    submit(work, {"birth-weight.b1": right("ada")["answer.birth-weight.b1"]}, days(0))
    assert models.Work.objects.get(student="ada").points == 2


def test_the_answers_can_be_marked_in_the_folder(client, links, right, home, built, terms, tmp_path):
    terms(attempts=2)
    client.post(links["ada"], right("ada", b1="9"))
    client.post(links["ada"], right("ada", b1="=0.2", b0="-4,5 kg", sigma2="+3"))
    (tmp_path / "answers.csv").write_bytes(client.get(f"{home}answers.csv").content)
    folder = shutil.copytree(built.folder, tmp_path / "hw")
    grader.grade(folder, tmp_path / "answers.csv", feedback=False)
    assert client.get(f"{home}marks.csv").content == (folder / "results/marks.csv").read_bytes()


def test_a_long_list_is_in_pages_and_shows_who_has_only_a_draft(client, links, right, home, monkeypatch):
    monkeypatch.setattr("grader.web.instructor.views.ROWS_ON_A_PAGE", 1)
    client.post(links["bo"], right("bo") | {"do": "save"})
    first = client.get(home).text
    assert "0 of 2" in first and f'{home}?page=2"' in first and "Draft, not" not in first
    assert "Draft, not" in client.get(f"{home}?page=2").text


def test_erasing_refuses_an_id_that_two_people_have(client, admin, links, lms, link):
    lms.launch(client, "ada", claims=link)
    with pytest.raises(GraderError, match="different people"):
        admin.erase(admin.work_of("ada"))


def test_a_backup_holds_the_submissions(client, admin, links, right, tmp_path):
    from django.db import connection

    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL has pg_dump")
    client.post(links["ada"], right("ada"))
    admin.back_up(tmp_path / "copy")
    with closing(sqlite3.connect(tmp_path / "copy")) as copy:
        assert copy.execute("SELECT count(*) FROM homework_attempt").fetchone() == (1,)
    with pytest.raises(GraderError, match="already exists"):
        admin.back_up(tmp_path / "copy")


def test_the_migrations_match_the_models(models):
    from django.core.management import call_command

    call_command("makemigrations", "homework", check=True, dry_run=True, verbosity=0)


def test_the_admin_commands(run, models, built, monkeypatch):
    monkeypatch.setattr("grader.web.starting.prepare", lambda: None)
    assert re.search(r"Password: \S{20}\n", run("admin", "login", "tess", built.folder).output)
    assert run("admin", "erase", "bo").exit_code == 0 and models.Work.objects.count() == 2
    run("admin", "erase", "bo", "--yes")
    assert run("admin", "links", built.folder).output.count("/homework/?key=") == 1
    for bad in (["login", "no spaces"], ["erase", "bo"], ["block", 99], ["links", "nowhere"]):
        assert run("admin", *bad).exit_code == 2
