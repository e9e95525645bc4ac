import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from uuid import uuid4

import pytest

SETTINGS = [name for name in os.environ if name.startswith("GRADER_")]


@pytest.fixture(scope="session")
def database_for():
    """DATABASE_URL for a server's home: empty for SQLite, or its own database on TEST_POSTGRES_URL."""

    @cache
    def make(home):
        if not (server := os.environ.get("TEST_POSTGRES_URL")):
            return ""
        import psycopg

        name = f"test_{uuid4().hex}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server.rpartition('/')[0]}/{name}"

    return make


@pytest.fixture(scope="session")
def django_project(tmp_path_factory, database_for):
    from django.conf import settings

    from grader.web import starting

    with pytest.MonkeyPatch.context() as patch:
        for name in SETTINGS:
            patch.delenv(name, raising=False)
        patch.setenv("GRADER_HOME", str(home := tmp_path_factory.mktemp("home")))
        patch.setenv("DATABASE_URL", database_for(home))
        patch.setenv("DJANGO_SETTINGS_MODULE", "grader.web.settings")
        starting.prepare()
    return settings


@pytest.fixture
def client(django_project):
    from django.test import Client

    return Client(enforce_csrf_checks=True, headers={"Host": "localhost"})


@pytest.fixture(scope="session")
def serving(database_for):
    """Runs `grader serve` on a free loopback port, and gives the process and its address."""

    @contextmanager
    def serve(home, *arguments):
        command = [sys.executable, "-m", "grader", "serve", "--port", "0", *map(str, arguments)]
        environment = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        environment |= {"GRADER_HOME": str(home), "DATABASE_URL": database_for(home)}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                announcement = next(line for line in process.stdout if line.startswith("Serving"))
                yield process, re.search(r"http://\S+/", announcement)[0]
            finally:
                process.kill()

    return serve


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright runs an event loop, under which Django refuses to query."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def accessibility_faults():
    from axe_playwright_python.sync_playwright import Axe

    def faults(page):
        """Every axe-core finding, however slight, and any sideways scrolling."""
        found = Axe().run(page).response["violations"]
        is_too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return [(each["id"], each["nodes"][0]["html"][:150]) for each in found] + ["too wide"] * is_too_wide

    return faults
