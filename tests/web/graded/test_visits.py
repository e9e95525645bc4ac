"""What a browser's history can open after its owner has gone, and what an open page can still do."""

import re

import pytest

WINDOW, FRAME = {"Sec-Fetch-Dest": "document"}, {"Sec-Fetch-Dest": "iframe"}
PLAIN_HTTP = {"Accept": "text/html"}
STILL_OPEN, SIGN_OUT = "/homework/still-open/", "/homework/sign-out/"
KINDS = pytest.mark.parametrize("kind", ["link", "Learner", "Instructor"])


@pytest.fixture
def arrive(client, links, lms, link, proof_on):
    """Gives the address that stays in history, and the proof that is only on the page."""

    def visit(kind, user="ada", place=WINDOW, keeps_cookies=True):
        address = links[user] if kind == "link" else lms.launch(client, user, kind, link)
        while (page := client.get(address, headers=place)).status_code == 303:
            address = page["Location"]
            if not keeps_cookies:
                client.cookies.clear()
        assert page["Cache-Control"] == "no-store" and links["ada"] not in address + page.text
        return address, proof_on(page)

    return visit


@KINDS
def test_an_address_lapses_in_minutes_unless_a_page_stays_open(client, arrive, elapse, kind):
    address, proof = arrive(kind, place=FRAME, keeps_cookies=False)
    for _ in range(5):
        elapse(minutes=2)
        assert client.post(STILL_OPEN, proof).status_code == 204
    for _ in range(3):
        elapse(minutes=2)
        assert client.get(address).status_code == 200
    elapse(minutes=3 if kind == "Instructor" else 5, seconds=1)
    for reply in (client.get(address), client.post(address, {"proof": "guess"}), client.post(STILL_OPEN)):
        assert reply.status_code == 403 and proof["proof"] not in reply.text


@pytest.mark.parametrize(("kind", "hours"), [("link", 7 * 24), ("Learner", 7 * 24), ("Instructor", 4)])
def test_a_page_that_slept_carries_on_but_not_for_ever(client, arrive, elapse, kind, hours):
    address, proof = arrive(kind)
    elapse(hours=hours, minutes=-1)
    assert (client.post(STILL_OPEN, proof).status_code, client.get(address).status_code) == (204, 200)
    elapse(minutes=2)
    assert (client.post(STILL_OPEN, proof).status_code, client.get(address).status_code) == (403, 403)


@pytest.mark.parametrize("kind", ["link", "Learner"])
def test_a_student_with_no_script_or_cookies_submits_after_an_hour(client, arrive, elapse, right, kind):
    address, _ = arrive(kind, keeps_cookies=False)
    form = re.search(r'(?s)id="homework".*?name="proof" value="(.*?)".*</form>', client.get(address).text)
    elapse(hours=1)
    assert "5 of 5" in client.post(address, right("ada") | {"proof": form[1]}, follow=True).text


def test_every_form_of_an_instructors_outlasts_a_silence(client, arrive, lms, link, models):
    arrive("Learner", "bo")
    address, proof = arrive("Instructor")
    parts = ("", "regrade/", f"students/{models.Work.objects.latest('pk').pk}/", "report/")
    for page in (
        *(address.replace("?", f"{part}?") for part in parts),
        lms.launch(client, "ada", "Instructor", lms.linking),
    ):
        forms = re.findall(r"(?s)<form.*?</form>", client.get(page).text)
        assert "Sign out" in forms[0] and all('name="proof"' in each for each in forms)
    assert proof["proof"] not in forms[0]


@KINDS
def test_signing_out_ends_that_browsers_visits_for_good_and_no_others(client, arrive, kind):
    elsewhere, cookie = arrive(kind)[0], client.cookies.pop("browser").value
    (earlier, _), (address, proof) = arrive(kind), arrive(kind)
    client.post(SIGN_OUT, {"proof": "guess"})
    assert client.get(earlier).status_code == 200
    assert "You are signed out" in client.post(SIGN_OUT, proof, follow=True).text
    replies = client.get(earlier), client.post(address, proof), client.post(STILL_OPEN, proof)
    assert {each.status_code for each in replies} == {403}
    client.cookies["browser"] = cookie
    assert client.get(elsewhere).status_code == 200


@KINDS
@pytest.mark.parametrize("place", [WINDOW, FRAME, PLAIN_HTTP])
def test_somebody_else_in_the_same_browser_ends_a_visit(client, arrive, kind, place):
    address, proof = arrive(kind, place=place)
    theirs, _ = arrive("link" if kind == "link" else "Learner", "bo", place)
    assert [client.post(address, proof).status_code, client.get(theirs).status_code] == [403, 200]


def test_students_who_keep_no_cookies_do_not_end_each_others_visits(client, arrive):
    (ours, _), (_, proof) = (arrive("Learner", name, FRAME, keeps_cookies=False) for name in ("ada", "bo"))
    client.post(SIGN_OUT, proof)
    assert client.get(ours).status_code == 200


@KINDS
@pytest.mark.parametrize(("place", "status"), [(WINDOW, 403), (PLAIN_HTTP, 403), (FRAME, 200)])
def test_a_windows_address_is_no_use_in_another_browser(client, arrive, kind, place, status):
    address, proof = arrive(kind, place=place)
    cookie = client.cookies.pop("browser")
    assert cookie["httponly"] and not (cookie["max-age"] or cookie["expires"])
    assert bool(cookie["secure"]) == (place != PLAIN_HTTP)
    assert client.get(address).status_code == status
    assert (client.post(STILL_OPEN, proof).status_code == 403) == (status == 403)


def test_answers_that_come_after_a_visit_has_ended_are_given_back(client, arrive, models):
    address, proof = arrive("link")
    client.post(SIGN_OUT, proof)
    reply = client.post(address, proof | {"do": "submit", "answer.birth-weight.b1": "<0.25"})
    assert "not recorded" in reply.text and "&lt;0.25" in reply.text and not models.Attempt.objects.exists()


def test_old_visits_are_dropped_and_one_link_cannot_fill_the_disk(arrive, elapse, models, monkeypatch):
    monkeypatch.setattr("grader.web.homework.visits.MOST_VISITS", 2)
    arrive("Instructor")
    elapse(hours=5)
    newest = [arrive("link")[1]["proof"] for _ in range(3)][1:]
    assert set(models.Visit.objects.values_list("proof", flat=True)) == set(newest)
