"""What the commands share: options, progress bars and messages."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="DIR"
)
decimal_mark_option = click.option(
    "--decimal-mark",
    type=click.Choice([".", ","]),
    metavar=".|,",
    help="For numbers such as 3,266, which can be read either way.",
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


def count(size: int, noun: str) -> str:
    return f"{size:,} {noun}{'s' * (size != 1)}"


def points(value: float) -> str:
    return f"{round(value, 2):.12g}"


def number(text: str) -> float:
    """The type of an argument. Click would call a wrong one "not a valid float"."""
    try:
        return float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, such as 2 or 0.5.") from None


def to_paste(*arguments: object) -> str:
    """A grader command, quoted for the user's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["grader", *map(str, arguments)])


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
