"""Settings come from the environment alone, so every worker has the same. docs/practice.md lists them."""

import os
from typing import Any

import dj_database_url

from grader.errors import GraderError
from grader.web.home import home, secret


def _database(url: str) -> dict[str, Any]:
    if not url:
        # Writers queue for the lock from the start of a transaction, and never block readers.
        options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
        name = home() / "grader.sqlite3"
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": name, "OPTIONS": options}
    # The address holds a password, so no message repeats it.
    advice = "DATABASE_URL must look like postgres://user:password@host/name. Unset it to use SQLite."
    if not url.startswith(("postgres://", "postgresql://")):
        raise GraderError(advice)
    try:
        return dict(dj_database_url.parse(url))
    except ValueError:
        raise GraderError(advice) from None


def _count(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise GraderError(f"{name} is '{text}'. Set it to a whole number, such as {default}.")
    return int(text)


GRADER_FOLDERS = tuple(filter(None, os.environ.get("GRADER_FOLDERS", "").split(os.pathsep)))
# That page would check graded answers too, so it is off by default while an assignment is served.
GRADER_OWN_DATA = (os.environ.get("GRADER_OWN_DATA") or ("off" if GRADER_FOLDERS else "on")) == "on"
GRADER_RATE_LIMIT = _count("GRADER_RATE_LIMIT", 300)

DEBUG = False
SECRET_KEY = os.environ.get("GRADER_SECRET_KEY") or secret("secret-key")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("GRADER_HOSTS", "").replace(",", " ").split(),
]
DATABASES = {
    "default": _database(os.environ.get("DATABASE_URL", ""))
    | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "django.contrib.sessions"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "grader.web.guards.content_security_policy",
    "grader.web.guards.rate_limit",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
]
ROOT_URLCONF = "grader.web.urls"
USE_I18N = False
TIME_ZONE = "UTC"

# Below the size at which waitress or Django would spool a request to disk.
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 400
DATA_UPLOAD_MAX_NUMBER_FILES = 0

# Only our own faults are logged. A log of what visitors get wrong would let them fill the disk.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "waitress": {"level": "ERROR"},
    },
}
