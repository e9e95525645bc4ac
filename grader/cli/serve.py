import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.web.server import Serving


@click.command("serve")
@click.argument("folders", nargs=-1, type=terminal.PATH, metavar="[DIR]...")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")
@click.option("--workers", type=click.IntRange(1, 64), metavar="N", help="Processes. Default: 2.")
@click.option(
    "--own-data/--no-own-data",
    default=None,
    help="The page that checks pasted data. Default: off with a DIR, or while graded work is unreleased.",
)
def command(folders: tuple[Path, ...], **options: Any) -> None:
    """Serve practice, and each DIR as graded homework."""
    if sys.stderr.isatty():
        click.echo("Preparing the exercises...", err=True)
    grader.serve(folders, ready=_announce, **options)


def _announce(serving: "Serving") -> None:
    terminal.note(serving.notes)
    click.secho(f"Serving at {serving.url} (Ctrl-C stops it)", bold=True)
