from pathlib import Path

import click

import grader
from grader.cli import terminal


@click.command("autograde", hidden=True)
@click.argument("root", type=terminal.PATH)
def command(root: Path) -> None:
    """Mark one submission for Gradescope. The exported autograder calls this."""
    grader.autograde(root)
