"""Settings come from the environment alone, so every worker has the same. docs/ lists them."""

import csv
import os
import re
from typing import Any

import dj_database_url

from grader.errors import GraderError
from grader.web.home import home, secret_key


def _database(url: str) -> dict[str, Any]:
    if not url:
        # Writers queue for the lock from the start of a transaction, and never block readers.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
        options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": pragmas}
        name = home() / "grader.sqlite3"
        # It holds every link and answer, and GRADER_HOME may be a folder that others can read.
        name.touch(mode=0o600)
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": name, "OPTIONS": options}
    # The address holds a password, so no message repeats it.
    advice = "DATABASE_URL must look like postgres://user:password@host/name. Unset it to use SQLite."
    if not url.startswith(("postgres://", "postgresql://")):
        raise GraderError(advice)
    try:
        return dict(dj_database_url.parse(url))
    except ValueError:
        raise GraderError(advice) from None


def _switch(name: str, *, default: bool) -> bool:
    if (text := os.environ.get(name, "")) not in ("on", "off", ""):
        raise GraderError(f"{name} is '{text}'. Set it to on or off.")
    return text == "on" if text else default


def _public_address(url: str) -> str:
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?/?", url):
        raise GraderError(f"GRADER_URL is '{url}'. Give just the site, such as https://grader.example.edu.")
    return url.rstrip("/")


def _count(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise GraderError(f"{name} is '{text}'. Set it to a whole number, such as {default}.")
    return int(text)


# A path that holds the separator is in double quotes.
GRADER_FOLDERS = tuple(
    filter(None, *csv.reader([os.environ.get("GRADER_FOLDERS", "")], delimiter=os.pathsep))
)
# That page would check graded answers too, so it is off by default while an assignment is served.
GRADER_OWN_DATA = _switch("GRADER_OWN_DATA", default=not GRADER_FOLDERS)
# Unless it was asked for, it also closes while any work in the database is unreleased, such as an LMS's.
GRADER_OWN_DATA_YIELDS = not os.environ.get("GRADER_OWN_DATA")
GRADER_URL = _public_address(os.environ.get("GRADER_URL", ""))
_IS_HTTPS = GRADER_URL.startswith("https:")
# The one address whose X-Forwarded-For and X-Forwarded-Proto are believed.
GRADER_PROXY = os.environ.get("GRADER_PROXY") or ("127.0.0.1" if _IS_HTTPS else "")
GRADER_LMS_TIMEOUT = _count("GRADER_LMS_TIMEOUT", 10)
GRADER_RATE_LIMIT = _count("GRADER_RATE_LIMIT", 300)

DEBUG = False
SECRET_KEY = os.environ.get("GRADER_SECRET_KEY") or secret_key()
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("GRADER_HOSTS", "").replace(",", " ").split(),
    *re.findall(r"//(\[.*\]|[^:]+)", GRADER_URL),
]
DATABASES = {
    "default": _database(os.environ.get("DATABASE_URL", ""))
    | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.contenttypes",
    "django.contrib.auth",
    "django.contrib.sessions",
    "lti_tool",
    "grader.web.homework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "grader.web.guards.content_security_policy",
    "grader.web.guards.rate_limit",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
CSRF_FAILURE_VIEW = "grader.web.pages.csrf_failure"
CSRF_TRUSTED_ORIGINS = [GRADER_URL] if GRADER_URL else []
SESSION_COOKIE_AGE = 12 * 3600
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _IS_HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _IS_HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _IS_HTTPS else 0
# An LMS may open a tool in a new window, which must be able to answer its opener.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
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
