import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from msgspec import json, structs

import grader
from grader.course.people.roster import Student


def score_on(page):
    return re.search(r'id="score">([^<]*)', page.text)[1]


def test_a_personal_link_shows_the_issued_variant_and_needs_no_cookie(client, links, built):
    for enrolled in built.record.students:
        page = client.get(links[enrolled.student.id])
        assert enrolled.variants[0].code in page.text
        assert not page.cookies and "X-Frame-Options" not in page
        assert "frame-ancestors" not in page["Content-Security-Policy"]
        assert (page["Referrer-Policy"], page["Cache-Control"]) == ("no-referrer", "no-store")
    assert "Ada &lt;Lovelace&gt;" in client.get(links["ada"]).text


@pytest.mark.parametrize("key", ["", "ada", "A" * 32, "%00", "a:b:c"])
def test_any_other_key_finds_nothing(client, links, key):
    assert client.get(f"/homework/?key={key}").status_code == 404


def test_a_draft_is_kept_and_never_marked(client, links, right, models):
    reply = client.post(
        links["ada"], right("ada", b1="0.5") | {"do": "save"}, headers={"X-Changes-Only": "1"}
    )
    assert "Read as <b>0.5</b>" in reply.text
    page = client.get(links["ada"])
    assert 'value="0.5"' in page.text and score_on(page) == "Out of 5"
    assert 'value="0.5"' not in client.get(links["bo"]).text
    assert not models.Attempt.objects.exists()


def test_the_last_attempt_counts_and_no_more_are_taken(client, links, right, terms, models):
    terms(attempts=2)
    assert score_on(client.post(links["ada"], right("ada"), follow=True)) == "5 of 5"
    assert score_on(client.post(links["ada"], right("ada", sigma2="99"), follow=True)) == "3 of 5"
    refused = client.post(links["ada"], right("ada"))
    assert (refused.status_code, score_on(refused), models.Attempt.objects.count()) == (409, "3 of 5", 2)


def test_a_double_click_is_one_submission(client, links, right, terms, models):
    terms(attempts=3)
    replies = [client.post(links["ada"], right("ada"), follow=True) for _ in range(2)]
    assert all("<b>Submitted</b>" in reply.text for reply in replies)
    assert models.Attempt.objects.count() == 1


@pytest.mark.parametrize("typed", ["no idea", "0.2 or 0.3"])
def test_an_unreadable_answer_costs_no_attempt_and_shows_no_score(client, links, right, models, typed):
    reply = client.post(links["ada"], right("ada", b1=typed))
    assert (reply.status_code, score_on(reply)) == (422, "Out of 5")
    assert typed in client.get(links["ada"]).text
    assert client.post(links["ada"], {"do": "submit"}).status_code == 422
    assert not models.Attempt.objects.exists()


def test_fifty_at_once_with_one_attempt_left_record_one(links, right, models):
    from django.db import connection
    from django.test import Client

    form, gate = right("ada"), Barrier(50)

    def submit(number):
        gate.wait()
        try:
            own = form | {"answer.birth-weight.b0": str(number)}
            return Client(headers={"Host": "localhost"}).post(links["ada"], own).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(50) as pool:
        statuses = list(pool.map(submit, range(50)))
    assert sorted(statuses) == [303] + [409] * 49
    assert json.decode(models.Attempt.objects.get().answers)["birth-weight.b0"] == str(statuses.index(303))


def test_dates_are_enforced_and_an_extension_is_for_one_student(
    client, links, right, terms, days, models, built
):
    terms(opens=days(1))
    for reply in (client.get(links["ada"]), client.post(links["ada"], right("ada"))):
        assert "not open yet" in reply.text and built.record.students[0].variants[0].code not in reply.text
    terms(opens=None, due=days(-1))
    models.Work.objects.filter(student="bo").update(extension=days(1))
    assert [client.post(links[name], right(name)).status_code for name in links] == [409, 303]


def test_before_release_no_reply_depends_on_the_key(client, links, right, terms, models):
    """The same visit, against the true key and against another, must give the same bytes."""
    from grader.web.homework.papers import enrolled_of

    terms(shows_score=False)
    work, form = models.Work.objects.get(student="ada"), right("ada")

    def visit():
        replies = [
            client.get(links["ada"]),
            client.post(links["ada"], form | {"do": "save"}, headers={"X-Changes-Only": "1"}),
            client.post(links["ada"], form | {"answer.birth-weight.b0": "what"}),
            client.post(links["ada"], form, follow=True),
            client.post(links["ada"], form | {"answer.birth-weight.b0": "1"}),
            client.post(links["ada"].replace("?", "solution/?")),
        ]
        points = models.Work.objects.get(pk=work.pk).points
        models.Attempt.objects.all().delete()
        return points, [(each.status_code, re.sub("<time.*?</time>", "", each.text)) for each in replies]

    true_points, true_replies = visit()
    (variant,) = enrolled_of(work).variants
    questions = tuple(
        structs.replace(each, key=(900.0,), band=((899.0, 901.0),), mistakes=()) for each in variant.questions
    )
    models.Issued.objects.filter(work=work).update(
        variants=json.encode([structs.replace(variant, questions=questions)])
    )
    work.save()
    other_points, other_replies = visit()
    assert true_points > other_points
    assert true_replies == other_replies


def test_the_solution_comes_at_release_and_ends_submitting(client, links, right, terms, days):
    solution = links["ada"].replace("?", "solution/?")
    client.post(links["ada"], right("ada", b1="9"))
    terms(due=days(-1), release="held")
    assert client.post(solution).status_code == 403
    terms(release="due")
    assert "Worked solution" in client.post(solution).text
    client.get(links["bo"])
    terms(due=days(1), attempts=5)
    assert [client.post(links[name], right(name)).status_code for name in links] == [409, 303]


@pytest.fixture
def on_a_whole_file(admin, exercise_file, tmp_path):
    """Builds a folder, and gives the address of its first student's solution."""
    rows = "".join(f"{x},{2 * x + (7 * x) % 5}\n" for x in range(1, 13))
    (tmp_path / "fixed.csv").write_text(f"rain,crop\n{rows}", encoding="utf-8")
    data = dict.fromkeys(["n", "beta0", "beta1", "sigma"]) | {"file": "fixed.csv"}
    source = exercise_file(data=data | {"x": {"name": "rain"}, "y": {"name": "crop"}}, parts=["b1"])

    def build(name):
        grader.build(source, out=tmp_path / name, students=2)
        return re.search(r"/homework/\S+", admin.personal_links(tmp_path / name))[0].replace(
            "?", "solution/?"
        )

    return build


def test_a_shared_solution_waits_for_another_course(
    client, admin, models, terms, days, on_a_whole_file, tmp_path
):
    first = on_a_whole_file("ours")
    terms(due=days(-2))
    on_a_whole_file("theirs")
    ours, theirs = (
        models.Assignment.objects.filter(pk=each.pk) for each in models.Assignment.objects.order_by("pk")
    )
    assert client.post(first).status_code == 200
    admin.make_login("tess", [tmp_path / "theirs"])
    assert client.post(first).status_code == 403
    theirs.update(due=days(-1))
    assert client.post(first).status_code == 200
    theirs.get().work_set.update(extension=days(1))
    assert client.post(first).status_code == 403
    ours.update(release="now")
    assert client.post(first).status_code == 200


def test_shared_data_are_never_practice_and_wait_for_the_last_extension(
    client, models, terms, days, on_a_whole_file, tmp_path
):
    from django.test import override_settings

    first = on_a_whole_file("hw")
    with override_settings(GRADER_FOLDERS=(str(tmp_path / "hw"),)):
        assert "Rainfall and yield" not in client.get("/").text
    terms(due=days(-2))
    models.Work.objects.filter(student="s002").update(extension=days(1))
    assert client.post(first).status_code == 403
    models.Work.objects.filter(student="s002").update(extension=days(-1))
    assert client.post(first).status_code == 200


def test_pasted_data_are_not_checked_while_work_is_open(client, links, terms, days, models):
    assert client.get("/own-data/").status_code == 404
    terms(due=days(-1), release="held")
    assert client.get("/own-data/").status_code == 404
    terms(release="due")
    assert client.get("/own-data/").status_code == 200
    models.Work.objects.filter(student="bo").update(extension=days(1))
    assert client.post("/own-data/").status_code == 404


def test_a_folder_can_move_gain_students_and_be_regraded(client, links, right, admin, built, tmp_path):
    client.post(links["ada"], right("ada", sigma2="99"))
    moved = shutil.copytree(built.folder, tmp_path / "moved")
    grader.build(out=moved, students=[Student("cy")])
    grader.regrade(moved, drop="sigma2")
    table = admin.personal_links(moved)
    assert links["ada"] in table and table.count("/homework/") == 3
    assert score_on(client.get(links["ada"])) == "3 of 3"


def test_a_student_who_was_removed_from_the_folder_gets_no_link(admin, built, models, tmp_path):
    folder = shutil.copytree(built.folder, tmp_path / "hw")
    grader.remove(folder, "ada")
    assert admin.personal_links(folder).count("/homework/") == 1
    grader.remove(folder, "ada", undo=True)
    assert admin.personal_links(folder).count("/homework/") == 2
    assert models.Assignment.objects.get().version == 0


def test_a_folder_built_again_with_the_same_seed(client, admin, exercise_file, tmp_path):
    def links_to(name, students, **changes):
        source = exercise_file(**changes)
        grader.build(source, out=tmp_path / name, students=list(map(Student, students)), seed="same")
        return admin.personal_links(tmp_path / name)

    links_to("first", "ab", parts=["b1", "b0"])
    assert "\nc," in links_to("roster", "acb", parts=["b1", "b0"])
    with pytest.raises(grader.GraderError, match="without --seed"):
        links_to("parts", "ab", parts=["b0", "b1"])
    with pytest.raises(grader.GraderError, match="`story` has changed"):
        links_to("story", "ab", parts=["b1", "b0"], story="Another story.")


def test_a_student_who_is_erased_while_submitting_is_told(client, admin, links, right, monkeypatch):
    from grader.web.homework.papers import Paper

    mark = Paper.mark
    monkeypatch.setattr(Paper, "mark", lambda *given: admin.erase(admin.work_of("ada")) or mark(*given))
    reply = client.post(links["ada"], right("ada"))
    assert reply.status_code == 404 and "erased" in reply.text


def test_blocking_a_platform_ends_its_students_visits(client, admin, lms, link):
    address = lms.launch(client, "ada", claims=link)
    for is_trusted, status in ((False, 403), (True, 200)):
        admin.set_trust(admin.platforms()[0].number, is_trusted)
        assert client.get(address).status_code == status
