from pathlib import Path

import click

import grader
from grader.cli import terminal


@click.command("remove")
@terminal.folder_argument
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@click.option("--undo", is_flag=True, help="Put them back.")
def command(folder: Path, students: tuple[str, ...], undo: bool) -> None:
    """Take someone who was added by mistake off the class list.

    STUDENT is an id, an email or a name. They leave the results and handouts, and no file is deleted.
    Someone who has handed in work cannot be removed, and someone who does so later is marked as usual.
    """
    from grader.course.lookup import described

    with terminal.ProgressBars() as progress:
        named = grader.remove(folder, students, undo=undo, progress=progress)
    for student in named:
        click.echo(f"{'Put back' if undo else 'Removed'} {described(student)}.")
