from pathlib import Path
from typing import Any

import click

import grader
from grader.cli import terminal
from grader.export import TARGETS


@click.command("export")
@click.argument("folder", type=terminal.PATH, metavar="DIR")
@click.option("--to", required=True, metavar="TARGET", help=f"One of {', '.join(TARGETS)}.")
@click.option("--out", type=terminal.PATH, metavar="FILE", required=True, help="The file to write.")
@click.option(
    "--attempts",
    type=click.IntRange(min=1),
    metavar="N",
    help="Gradescope: show marks at once, for N submissions.",
)
@click.option("--with-choices", is_flag=True, help="Page: include choice questions, with their answers.")
def command(folder: Path, to: str, out: Path, **options: Any) -> None:
    """Write a file for an LMS, or a practice page."""
    with terminal.ProgressBars() as progress:
        exported = grader.export_to(folder, to.lower(), out, progress=progress, **options)
    click.secho(f"Wrote {out}.", bold=True)
    terminal.note(exported.notes)
    for number, step in enumerate(exported.steps, 1):
        click.echo(f"  {number}. {step}")
