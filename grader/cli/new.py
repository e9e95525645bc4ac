import click

import grader
from grader.cli import terminal


@click.command("new")
@click.argument("name")
@click.option("--from", "source", metavar="EXERCISE", help="Start from this exercise.")
def command(name: str, source: str | None) -> None:
    """Write a commented exercise file, NAME.yaml, to edit."""
    path = grader.new_exercise(name, source)
    click.echo(f"Wrote {path}. Edit it, then see it with: {terminal.to_paste('preview', path)}")
