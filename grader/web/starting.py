"""Brings the database up to date. The server and every administrator's command begin with this."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from grader.errors import GraderError

WEB_EXTRA = ("django", "waitress", "dj_database_url", "platformdirs", "lti_tool")
# Any number that other programs on the same PostgreSQL database are unlikely to lock.
SET_UP_LOCK = 0x67726164


def require_extra() -> None:
    if not all(map(find_spec, WEB_EXTRA)):
        raise GraderError(
            'The server needs the web extra. Run pip install ".[web]" '
            "in the source folder, or likewise with the wheel."
        )


def load_django() -> None:
    """Models can be imported only after this."""
    require_extra()
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "grader.web.settings"
    django.setup()


def prepare() -> None:
    """Make the secrets, migrate, make the LTI key, and take in the served folders."""
    load_django()
    from django.conf import settings
    from django.core.management import call_command
    from django.db import DatabaseError

    from grader.web.homework import folders
    from grader.web.lti import registering

    try:
        with _alone():
            call_command("migrate", verbosity=0, interactive=False)
            registering.make_key()
            for folder in settings.GRADER_FOLDERS:
                folders.take_in(folder)
    except DatabaseError as error:
        raise GraderError(
            f"The database cannot be used: {error}\nCheck DATABASE_URL or GRADER_HOME."
        ) from error


def administration() -> ModuleType:
    """Prepare the server's database, and give the functions behind `grader admin`."""
    prepare()
    return import_module("grader.web.administering")


@contextmanager
def _alone() -> Iterator[None]:
    """Several servers may start at once, on this machine or on others. The lock ends with the connection."""
    from django.db import connection

    from grader.web import home

    with home.lock():
        try:
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_lock(%s)", [SET_UP_LOCK])
            yield
        finally:
            connection.close()
