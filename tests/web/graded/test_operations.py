"""Real servers: killed, behind a proxy, restored from a backup, and framed by another site."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests
from deadline import Server, survive

ANSWER = {"do": "submit", "answer.birth-weight.b1": "0.123456"}


def test_djangos_deployment_check_is_clean_with_an_https_address(tmp_path):
    command = [sys.executable, "-m", "grader.web", "check", "--deploy", "--fail-level", "WARNING"]
    settings = {"GRADER_HOME": str(tmp_path), "GRADER_URL": "https://grader.example.edu"}
    checked = subprocess.run(command, env=os.environ | settings, capture_output=True, encoding="utf-8")
    assert "no issues (0 silenced)" in checked.stdout


def test_a_fault_of_ours_logs_no_key(client, links, monkeypatch, caplog):
    monkeypatch.setattr("grader.web.homework.submitting.submit", lambda *_: 1 / 0)
    client.raise_request_exception = False
    reply = client.post(links["ada"], ANSWER)
    assert (reply.status_code, reply["Referrer-Policy"]) == (500, "no-referrer")
    assert "X-Frame-Options" not in reply
    assert "ZeroDivisionError" in caplog.text and links["ada"].partition("=")[2] not in caplog.text


@pytest.fixture
def new_server(tmp_path_factory, database_for):
    def make(database=None):
        home = tmp_path_factory.mktemp("home")
        return Server(home, database_for(home) if database is None else database, workers=1)

    return make


def first_link(server, built):
    return re.search(r"/homework/\S+", server.admin("links", built.folder))[0]


@pytest.mark.slow
def test_nothing_is_lost_to_kills_and_a_failing_lms(new_server):
    server = new_server()
    found = survive(server, 40, 2, {None: 16, 500: 1, 409: 1, "late": 1, "lost reply": 1})
    assert (found.acknowledged, found.lost, found.doubled, found.disagreeing, found.cleared) == (
        40,
        0,
        0,
        0,
        0,
    )
    assert found.interrupted
    assert server.log.read_text(encoding="utf-8") == ""


@pytest.mark.slow
def test_a_backup_restores_to_a_new_machine(new_server, built, tmp_path):
    old, new, copy = new_server(), new_server(), tmp_path / "backup"
    with old:
        link, keys = first_link(old, built), old.browser.get("/.well-known/jwks.json").json()
        assert old.browser.post(link, ANSWER).status_code == 303
        if old.database:
            subprocess.run(["pg_dump", "--format=custom", f"--file={copy}", old.database], check=True)
            subprocess.run(["pg_restore", "--no-owner", f"--dbname={new.database}", copy], check=True)
        else:
            old.admin("backup", copy)
            shutil.copy(copy, new.home / "grader.sqlite3")
    with new:
        page = new.browser.get(link).text
        assert "0.123456" in page and "1 of 1 used" in page
        assert new.browser.get("/.well-known/jwks.json").json() == keys


@pytest.mark.slow
def test_behind_a_proxy_only_https_is_served(new_server, built):
    server = new_server()
    server.environment["GRADER_URL"] = "https://grader.example.edu"
    with server:
        assert "https://grader.example.edu/homework/" in server.admin("links", built.folder)
        address, host = f"{server.browser.site}/instructor/sign-in/", {"Host": "grader.example.edu"}
        assert requests.get(address, headers=host, allow_redirects=False).status_code == 301
        page = requests.get(address, headers=host | {"X-Forwarded-Proto": "https"}, allow_redirects=False)
    assert page.ok and "Strict-Transport-Security" in page.headers and "Secure" in page.headers["Set-Cookie"]


@pytest.mark.slow
@pytest.mark.skipif("TEST_POSTGRES_URL" not in os.environ, reason="needs PostgreSQL")
def test_machines_that_share_only_a_database_start_together_and_count_one_attempt(new_server, built):
    first = new_server()
    servers = [first, new_server(first.database)]
    with ExitStack() as running, ThreadPoolExecutor(50) as pool:
        list(pool.map(running.enter_context, servers))
        link = first_link(first, built)

        def submit(number):
            return (
                servers[number % 2]
                .browser.post(link, ANSWER | {"answer.birth-weight.b0": number})
                .status_code
            )

        assert sorted(pool.map(submit, range(50))) == [303] + [409] * 49
        assert first.rows("SELECT count(*) FROM lti_tool_key") == [(1,)]
