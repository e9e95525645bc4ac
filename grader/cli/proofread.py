import sys
from pathlib import Path

import click

import grader
from grader.cli import terminal


@click.command("proofread")
@click.argument("form", type=terminal.PATH, default="answers.txt", metavar="[FILE]")
@click.option(
    "--sheet", type=terminal.PATH, metavar="FILE", help="Your sheet.html, if it is not beside FILE."
)
def command(form: Path, sheet: Path | None) -> None:
    """Show how each line of your answers.txt will be read."""
    report = grader.proofread(form, sheet)
    click.echo(str(report))
    sys.exit(0 if report.is_readable else 1)
