"""What the commands share: options, progress bars and messages."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from grader.course.roster import Student

PATH = click.Path(path_type=Path)
decimal_mark_option = click.option(
    "--decimal-mark", type=click.Choice([".", ","]), metavar=".|,", help="Settles numbers such as 3,266."
)
templates_option = click.option(
    "--templates", type=PATH, metavar="DIR", help="Templates that replace built-in ones."
)

# A job this small is over before a bar could be read.
LEAST_FOR_A_BAR = 50


class ProgressBars:
    """A bar for each stage of a job, on a terminal only."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._bar: Any = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if total < LEAST_FOR_A_BAR or not sys.stderr.isatty():
            return
        if done == 0:
            bar = click.progressbar(length=total, label=f"{task:<17}", file=sys.stderr, show_pos=True)
            self._bar = self._open.enter_context(bar)
        self._bar.update(done - self._bar.pos)
        if done == total:
            self._open.close()

    def __enter__(self) -> "ProgressBars":
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def points(number: float) -> str:
    return f"{round(number, 2):.12g}"


def who(student: "Student") -> str:
    from grader.course.lookup import described

    return described(student)


def note(sentences: Sequence[str]) -> None:
    for sentence in sentences:
        click.echo(f"Note: {sentence}")


def warn(sentences: Sequence[str]) -> None:
    for sentence in sentences:
        click.echo(click.style("Warning: ", fg="yellow", bold=True) + sentence, err=True)


def show_paths(paths: dict[Path, str]) -> None:
    width = max(len(str(path)) for path in paths)
    for path, meaning in paths.items():
        click.echo(f"  {path!s:<{width}}  {click.style(meaning, dim=True)}")
