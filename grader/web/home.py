"""The folder where the server keeps its database and secrets."""

import os
import secrets
from pathlib import Path

import filelock
import platformdirs

from grader.errors import GraderError


def home() -> Path:
    folder = Path(os.environ.get("GRADER_HOME") or platformdirs.user_data_dir("grader", appauthor=False))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise GraderError(
            f"{folder}: cannot be the server's folder ({error.strerror}). Set GRADER_HOME to another."
        ) from error
    return folder.resolve()


def lock() -> filelock.BaseFileLock:
    """Held while setting up, since several servers may start at once."""
    return filelock.FileLock(home() / ".lock")


def secret_key() -> str:
    """It is made on first use, in a file that only its owner can read."""
    path = home() / "secret-key"
    with lock():
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.touch(mode=0o600)
            partial.write_text(secrets.token_urlsafe(48), encoding="utf-8")
            partial.replace(path)
    return path.read_text(encoding="utf-8")
