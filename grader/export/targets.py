"""Runs one export target on an assignment folder."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Protocol

from grader.course.folder import Folder
from grader.course.progress import Progress, silent
from grader.course.record import Record
from grader.errors import GraderError, did_you_mean
from grader.export import TARGETS

# Rosters, answers and exercises, which a slip in the command could otherwise overwrite.
_NEVER_EXPORTS = (".csv", ".tsv", ".xlsx", ".txt", ".yaml", ".yml")


@dataclass(frozen=True)
class Options:
    attempts: int | None = None
    """Gradescope only: show marks at once, for this many submissions."""
    with_choices: bool = False
    """Page only: include the choice questions, whose right options are often those of the graded work."""
    progress: Progress = silent


@dataclass(frozen=True)
class Exported:
    steps: tuple[str, ...]
    """How to import the file."""
    notes: tuple[str, ...] = ()
    """What this target loses."""


class Target(Protocol):
    def write(self, record: Record, file: BinaryIO, options: Options) -> Exported:
        """Write the whole file, or raise `GraderError` with the part and the reason."""


def export_to(
    folder: Path | str,
    to: str,
    out: Path | str,
    *,
    attempts: int | None = None,
    with_choices: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write the assignment as a file for `to`. If it is refused or interrupted, `out` is left as it was."""
    if to not in TARGETS:
        raise GraderError(f"'{to}' is not an export target. {did_you_mean(to, TARGETS)}")
    if attempts is not None and to != "gradescope":
        raise GraderError("Only the Gradescope export takes a number of attempts; set it in the LMS itself.")
    if with_choices and to != "page":
        raise GraderError("Only the practice page leaves choice questions out, so only it takes that option.")
    if Path(out).suffix.lower() in _NEVER_EXPORTS and Path(out).exists():
        raise GraderError(f"{out}: holds something else, which would be overwritten. Choose another name.")
    target: Target = import_module(f"grader.export.to_{to}")
    with Folder.open(folder) as opened:
        record = opened.record()
        with opened.output(out) as file:
            return target.write(record, file, Options(attempts, with_choices, progress))
