import http.client
import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

import grader
from grader.cli import commands


def status(url, path, method="GET", headers=None):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request(method, path, headers=headers or {})
        return connection.getresponse().status


@pytest.mark.slow
def test_one_command_sets_up_serves_a_folder_and_leaves_nothing_running(serving, tmp_path):
    grader.build("birth-weight", out=tmp_path / "hw", students=1, seed="s")
    home = tmp_path / "new" / "home"
    with serving(home, tmp_path / "hw", "--workers", 2) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        before = {
            path: path.stat().st_size
            for path in home.iterdir()
            if path.stat().st_size and "-shm" not in path.name
        }
        assert status(url, "/practice/birth-weight/3/", "POST") == 200
        assert status(url, "/own-data/") == 404
        assert status(url, "/practice/birth-weight/3/", "POST", {"Content-Length": "300000"}) == 413
        assert before == {
            path: path.stat().st_size
            for path in home.iterdir()
            if path.stat().st_size and "-shm" not in path.name
        }
        process.kill()
        with pytest.raises(ConnectionError):
            for _ in range(600):
                socket.create_connection(("127.0.0.1", urlsplit(url).port)).close()
                time.sleep(0.1)
    with closing(sqlite3.connect(home / "grader.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM django_migrations").fetchone()[0] > 0
    for name in ("secret-key", "grader.sqlite3"):
        assert os.name == "nt" or (home / name).stat().st_mode & 0o077 == 0


def test_a_port_in_use_is_explained(monkeypatch):
    monkeypatch.setenv("GRADER_HOSTS", "localhost")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(commands, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 2
    assert "--port" in result.output


def test_without_the_extra_serve_says_how_to_get_it_and_practice_works():
    script = (
        "import sys; sys.modules.update(django=None, waitress=None, platformdirs=None)\n"
        "import grader, grader.cli, grader.export.to_page; print(grader.problem('birth-weight').parts)\n"
        "grader.cli.main()"
    )
    result = subprocess.run([sys.executable, "-c", script, "serve"], capture_output=True, encoding="utf-8")
    assert "b1" in result.stdout
    assert result.returncode == 2
    assert 'pip install ".[web]"' in result.stderr


def test_the_database_url_selects_postgresql_and_is_never_repeated(django_project):
    from grader.web.settings import _database

    assert _database("postgres://me:secret@localhost/marks")["ENGINE"] == "django.db.backends.postgresql"
    for url in ("mysql://me:secret@localhost/marks", "postgres://me:secret@localhost:port/marks"):
        with pytest.raises(grader.GraderError, match="DATABASE_URL") as raised:
            _database(url)
        assert "secret" not in str(raised.value)
