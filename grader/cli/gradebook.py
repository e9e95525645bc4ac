from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.course.delivery.delivering import Delivered


@click.command("gradebook")
@terminal.folder_argument
@click.option("--out", type=terminal.PATH, metavar="FILE.csv", required=True, help="The file to write.")
@click.option(
    "--to", metavar="LMS", help="moodle, canvas, brightspace or blackboard; by default, the roster's."
)
@click.option("--column", metavar="TITLE", help="The grade column; by default, the assignment's title.")
@click.option(
    "--template", type=terminal.PATH, metavar="FILE", help="The LMS's gradebook, exported with that column."
)
def command(folder: Path, out: Path, **options: Any) -> None:
    """Write the grades for an LMS to import.

    Students with no submission are left out, so the import never erases a grade.
    """
    with terminal.ProgressBars() as progress:
        summarise(grader.write_gradebook(folder, out, progress=progress, **options))


def summarise(delivered: "Delivered") -> None:
    terminal.warn(delivered.warnings)
    absent = f", without the {terminal.count(delivered.absent, 'student')} with no submission"
    click.secho(f"Wrote {delivered.path}{absent if delivered.absent else ''}.", bold=True)
    click.echo(delivered.steps)
