import re
import time

import pytest
from mock_lms import CLAIM, TERMS, MockLms, query_of


def variant_on(client, address):
    return re.search(r"variant <code>(.*?)</code>", client.get(address).text)[1]


def test_a_student_gets_a_variant_of_their_own_and_keeps_it(client, lms, link):
    first, again, other = (variant_on(client, lms.launch(client, user, claims=link)) for user in "445")
    assert first == again != other
    assert not client.cookies


def test_the_login_echoes_its_hints(client, lms):
    hints = {"login_hint": "4", "lti_message_hint": '{"cmid": 1}'}
    asked = query_of(client.get("/lti/login/", {"iss": lms.url, "target_link_uri": "/x"} | hints)["Location"])
    assert asked.items() >= (hints | {"redirect_uri": "http://localhost/lti/launch/"}).items()
    assert "not registered" in client.get("/lti/login/", {"iss": "nobody"} | hints).text


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ({"iss": "https://other.example.edu"}, "wrong issuer"),
        ({"aud": "another"}, "wrong audience"),
        ({"aud": ["client", "another"]}, "wrong audience"),
        ({"exp": int(time.time()) - 5}, "has expired"),
        ({"exp": None}, "bad signature"),
        ({"nonce": "made-up"}, "already been used"),
        ({f"{CLAIM}deployment_id": "2"}, "deployment is not allowed"),
        ({f"{CLAIM}version": "1.1"}, "could not be read"),
        ({f"{CLAIM}context": None}, "could not be read"),
        ({"sub": None}, "could not be read"),
        ({f"{CLAIM}roles": ["http://purl.imsglobal.org/vocab/lis/v2/membership#Mentor"]}, "not a student"),
        ({f"{CLAIM}target_link_uri": "http://localhost/instructor/"}, "for instructors"),
        ({f"{CLAIM}custom": None}, "no exercises yet"),
    ],
)
def test_a_bad_launch_gets_a_page_that_says_why(client, lms, link, models, claims, message):
    form = lms.launch_form(client, "4", claims=link | claims)
    reply = client.post("/lti/launch/", form)
    assert 400 <= reply.status_code < 500 and message in reply.text
    assert not models.Work.objects.exists()


def test_a_forged_replayed_or_damaged_launch_is_refused(client, lms, link):
    forged, good = (lms.launch_form(client, "4", claims=link, key=key) for key in ("other", "own"))
    assert "bad signature" in client.post("/lti/launch/", forged).text
    assert "did not start here" in client.post("/lti/launch/", good | {"state": "x"}).text
    assert "could not be read" in client.post("/lti/launch/", good | {"id_token": "a.b.c"}).text
    assert client.post("/lti/launch/", good).status_code == 303
    assert "already been used" in client.post("/lti/launch/", good).text
    assert "already been used" in client.post("/lti/launch/", good | {"state": forged["state"]}).text


def test_a_learner_gets_no_instructor_page(client, lms, link):
    elsewhere = ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor", "Learner"]
    form = lms.launch_form(client, "4", claims=lms.linking | {f"{CLAIM}roles": elsewhere})
    assert client.post("/lti/launch/", form).status_code == 403
    own = lms.launch(client, "4", claims=link)
    for page in ("/instructor/", "/instructor/1/report/", "/lti/pick/"):
        reply = client.get(own.replace("/homework/", page))
        assert reply.status_code == 403 and "for instructors" in reply.text


def test_a_launched_students_work_has_no_personal_link(client, lms, link, models):
    lms.launch(client, "4", claims=link)
    assert client.get(f"/homework/?key={models.Work.objects.get().key}").status_code == 404


def test_the_same_ids_on_another_platform_or_course_are_other_people(client, admin, lms, link, models):
    ours, staff = lms.launch(client, "4", claims=link), lms.launch(client, "t", "Instructor", link)
    with MockLms() as other:
        other.register(client, admin.invite(other.url))
        assert client.post("/lti/launch/", other.launch_form(client, "4", claims=link)).status_code == 404
        theirs = other.add_link(client, "birth-weight")
        assert variant_on(client, ours) != variant_on(client, other.launch(client, "4", claims=theirs))
        strangers = [other.launch(client, "t", "Instructor", theirs)]
    strangers.append(lms.launch(client, "t", "Instructor", link | {f"{CLAIM}context": {"id": "3"}}))
    path, work = staff.partition("?")[0], models.Work.objects.earliest("pk").pk
    for page in ("", "report/", "regrade/", "grades.csv", f"students/{work}/"):
        assert client.get(staff.replace("?", f"{page}?")).status_code == 200
        for stranger in strangers:
            assert client.get(f"{path}{page}?{stranger.partition('?')[2]}").status_code == 404
    assert client.get(strangers[0].replace("?", f"students/{work}/?")).status_code == 404


def test_a_copied_course_does_not_start_with_its_solutions_out(client, lms):
    old = lms.add_link(client, "birth-weight", due="2020-01-01T10:00")
    assert "The solution is out" in client.get(lms.launch(client, "4", claims=old)).text
    copied = client.get(lms.launch(client, "4", claims=old | {f"{CLAIM}context": {"id": "3"}})).text
    assert "The solution is out" not in copied and "No due date" in copied


def test_several_exercises_or_a_served_folder_can_be_picked_but_no_path(client, lms, right, built):
    from django.test import override_settings

    address = lms.launch(client, "4", claims=lms.add_link(client, ["birth-weight", "library-visits"]))
    assert re.search(r'id="score">(\d+) of \1<', client.post(address, right("4"), follow=True).text)
    picker = lms.launch(client, "t", "Instructor", lms.linking)
    assert client.post(picker, TERMS | {"exercise": "exercises/birth-weight.yaml"}).status_code == 422
    with override_settings(GRADER_FOLDERS=(str(built.folder),)):
        link = lms.add_link(client, re.search(r"folder:\w+", client.get(picker).text)[0], "2")
    assert (
        variant_on(client, lms.launch(client, "ada", claims=link))
        != built.record.students[0].variants[0].code
    )


def test_an_administrator_allows_a_deployment_and_blocks_a_platform(client, admin, lms, link):
    (platform,) = admin.platforms()
    lms.deployment = "2"
    admin.allow_deployment(platform.number, "2")
    staff, form = lms.launch(client, "t", "Instructor", link), lms.launch_form(client, "4", claims=link)
    assert client.get(staff).status_code == 200
    admin.set_trust(platform.number, False)
    assert (client.get(staff).status_code, client.post("/lti/launch/", form).status_code) == (403, 400)


def test_a_copy_of_a_past_activity_in_its_own_course_starts_with_no_dates(client, lms):
    old = lms.add_link(client, "birth-weight", due="2020-01-01T10:00")
    lms.launch(client, "4", claims=old)
    copied = client.get(lms.launch(client, "4", claims=old | {f"{CLAIM}resource_link": {"id": "2"}})).text
    assert "The solution is out" not in copied and "No due date" in copied
    assert "The solution is out" in client.get(lms.launch(client, "4", claims=old)).text
