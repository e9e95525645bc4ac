"""The command line. Each command is a module here, with a `command` that calls the Python API."""

import atexit
import builtins
import codecs
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from grader.cli.spelling import spelled_out
from grader.errors import GraderError, suggestion

# In the order of use. Commands import the API only when they run, which keeps --help quick.
COMMANDS = (
    "demo",
    "list",
    "new",
    "preview",
    "check",
    "build",
    "remove",
    "handout",
    "grade",
    "explain",
    "override",
    "regrade",
    "gradebook",
    "export",
    "solve",
    "practice",
    "serve",
    "admin",
    "proofread",
    "autograde",
)


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> builtins.list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"grader.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: builtins.list[str]
    ) -> tuple[str | None, click.Command | None, builtins.list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}.{suggestion(args[0], COMMANDS, cutoff=0.7)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraderError as error:
            raise BadInput(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise BadInput(
                f"{error.filename}: {error.strerror}." if error.filename else str(error)
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="regression-grader")
def commands() -> None:
    """Set and mark regression homework, with a data set of their own for every student.

    Start with `grader demo`.
    """


def main() -> None:
    # Python reads the C locale as UTF-8 unless PYTHONUTF8=0. Then no name or argument can have an accent,
    # and the mode cannot be changed once Python has started.
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Nothing here multiplies matrices, and starting a BLAS thread pool takes longer than most commands.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A class is millions of small objects with no cycles among them, which the collector would keep visiting.
    gc.set_threshold(200_000)
    codecs.register_error("spelled", spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled")
    # Otherwise Python searches every object for cycles as it exits.
    atexit.register(gc.freeze)
    commands(prog_name="grader")
