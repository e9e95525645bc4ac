from pathlib import Path
from typing import Literal

import click

import grader
from grader.cli import gradebook, terminal


@click.command("handout")
@terminal.folder_argument
@click.argument("material", type=click.Choice(["sheets", "feedback"]))
@click.option(
    "--out",
    type=terminal.PATH,
    metavar="FILE",
    required=True,
    help=".zip for Moodle, or .csv for a mail merge.",
)
@click.option(
    "--worksheet", type=terminal.PATH, metavar="FILE", help="The Moodle assignment's grading worksheet."
)
def command(folder: Path, material: Literal["sheets", "feedback"], out: Path, worksheet: Path | None) -> None:
    """Get each student their own sheet or feedback.

    This writes a zip that a Moodle assignment shares out as feedback files, or a mail-merge table.
    It sends nothing itself.
    """
    gradebook.summarise(grader.write_handout(folder, material, out, worksheet=worksheet))
