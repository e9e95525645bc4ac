from pathlib import Path

import click

import grader
from grader.cli import terminal


@click.command("explain")
@terminal.folder_argument
@click.argument("student")
@click.argument("part", required=False)
def command(folder: Path, student: str, part: str | None) -> None:
    """Show why each mark was given.

    STUDENT is an id, an email or a name. For each part, or just PART, this shows what was typed, how it
    was read, the accepted band and where it comes from, and any override.
    """
    click.echo(grader.explain_in_words(folder, student, part).rstrip())
