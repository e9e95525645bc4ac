"""The assignment folder on disk. A change to it happens whole, or not at all.

New files are written in a folder under `.staging`. Renaming that to `.committed` is the point of no return:
before it, the next run discards them, and after it, the next run finishes moving them into place.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

import filelock
import msgspec

from grader.course.decisions import Decisions
from grader.course.record import FORMAT, Record, Stored, Submissions
from grader.errors import GraderError

RECORD, SUBMISSIONS = "instructor/record.json", "instructor/submissions.json"
DECISIONS, FEEDBACK = "instructor/decisions.json", "results/feedback"
RESULT_FILES = ("results/marks.csv", "results/grades.csv", "results/review.csv", "results/report.html")
# Pages that are written here replace the whole of FEEDBACK. The name sorts after results, which must exist.
NEW_FEEDBACK = "results.feedback"
LOCK_SECONDS = 120

Content = TypeVar("Content", bound=Stored)


class Change:
    """Files that will appear together."""

    def __init__(self, staging: Path) -> None:
        self._staging = staging
        self._made: set[str] = set()

    def path(self, name: str) -> str:
        """Where to write the file that will become `name`."""
        parent = name.rpartition("/")[0]
        if parent not in self._made:
            (self._staging / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        return f"{self._staging}/{name}"

    def write(self, name: str, content: str | bytes, *, durable: bool = False) -> None:
        with open(self.path(name), "wb") as file:  # noqa: PTH123 - a Path for each of 100,000 files is slow
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())

    def store(self, name: str, content: Stored) -> None:
        """Write a file that cannot be made again, so that it survives a power cut."""
        self.write(name, msgspec.json.encode(content), durable=True)


class Folder:
    """Use `Folder.open`, which keeps other runs out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging, self._committed = path / ".staging", path / ".committed"

    @classmethod
    @contextmanager
    def open(cls, path: Path | str, *, create: bool = False) -> Iterator["Folder"]:
        folder = cls(Path(path))
        if not create and not (folder.has(RECORD) or folder.has(f".committed/{RECORD}")):
            raise GraderError(
                f"{path}: is not an assignment folder, as it has no {RECORD}. `grader build` makes one."
            )
        try:
            folder.path.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(folder.path / ".lock", timeout=LOCK_SECONDS):
                folder._finish()
                yield folder
        except filelock.Timeout as error:
            raise GraderError(
                f"{path}: another run of grader is using it. Try again when that ends."
            ) from error
        except OSError as error:
            raise GraderError(
                f"{error.filename or path}: {error.strerror or error}. Nothing was lost: "
                "make room, or close the file if another program has it open, and run the command again."
            ) from error

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def load(self, name: str, kind: type[Content]) -> Content:
        path = self.path / name
        content = path.read_bytes()
        try:
            if (version := msgspec.json.decode(content, type=Stored).format) > FORMAT:
                raise GraderError(
                    f"{path}: is in format {version}, from a newer grader. Upgrade grader to open it."
                )
            return msgspec.json.decode(content, type=kind)
        except msgspec.DecodeError as error:
            raise GraderError(f"{path}: is damaged ({error}). Restore it from a copy.") from error

    def record(self) -> Record:
        return self.load(RECORD, Record)

    def submissions(self) -> Submissions:
        return self.load(SUBMISSIONS, Submissions) if self.has(SUBMISSIONS) else Submissions()

    def decisions(self) -> Decisions:
        return self.load(DECISIONS, Decisions) if self.has(DECISIONS) else Decisions()

    def is_graded(self) -> bool:
        return self.has(SUBMISSIONS) or self.has(RESULT_FILES[0])

    def has_feedback(self) -> bool:
        return any((self.path / FEEDBACK).glob("*.html"))

    @contextmanager
    def change(self) -> Iterator[Change]:
        try:
            staged = self._scratch()
            yield Change(staged)
            staged.rename(self._committed)
        finally:
            self._finish()

    def _scratch(self) -> Path:
        """A folder of this run's own. The workers of a run that was killed may still be writing to theirs."""
        scratch = self._staging / os.urandom(4).hex()
        scratch.mkdir(parents=True)
        return scratch

    @contextmanager
    def output(self, out: Path | str) -> Iterator[BinaryIO]:
        """A file of the user's naming, which appears only when it is complete."""
        out = Path(out)
        place, home = out.resolve(), self.path.resolve()
        is_ours = place.parent == home / "instructor" or place in (home / name for name in RESULT_FILES)
        if any(place.is_relative_to(home / name) for name in ("students", FEEDBACK)) or (
            is_ours and out.exists()
        ):
            raise GraderError(f"{out}: is among the assignment's own files. Write it somewhere else.")
        if out.is_dir():
            raise GraderError(f"{out}: is a folder. Name the file to write.")
        out.parent.mkdir(parents=True, exist_ok=True)
        partial = out.with_name(f".{out.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(out)
        finally:
            partial.unlink(missing_ok=True)

    def _finish(self) -> None:
        if self._committed.exists():
            self._move_in("", self._scratch())
            self._committed.rmdir()
        shutil.rmtree(self._staging, ignore_errors=True)

    def _move_in(self, parent: str, discarded: Path) -> None:
        # In this order the record is in place before any sheet that depends on it.
        for source in sorted((self._committed / parent).iterdir()):
            name = parent + source.name
            target = self.path / (FEEDBACK if name == NEW_FEEDBACK else name)
            if name == NEW_FEEDBACK and target.exists():
                target.rename(discarded / source.name)
            if source.is_dir() and target.is_dir():
                self._move_in(f"{name}/", discarded)
                source.rmdir()
            else:
                source.replace(target)
