"""The folder where the server keeps its database and secrets."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs


def home() -> Path:
    folder = Path(os.environ.get("GRADER_HOME") or platformdirs.user_data_dir("grader", appauthor=False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def lock() -> filelock.BaseFileLock:
    """Held while setting up, since several servers may start at once."""
    return filelock.FileLock(home() / ".lock")


def secret(name: str, make: Callable[[], str] = lambda: secrets.token_urlsafe(48)) -> str:
    """A secret that is made on first use, in a file that only its owner can read."""
    path = home() / name
    with lock():
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.touch(mode=0o600)
            partial.write_text(make(), encoding="utf-8")
            partial.replace(path)
    return path.read_text(encoding="utf-8")
