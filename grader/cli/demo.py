from pathlib import Path

import click

import grader
from grader.cli import build, grade, terminal


@click.command("demo")
@click.argument("folder", type=terminal.PATH, metavar="[DIR]", default="demo")
def command(folder: Path) -> None:
    """Do the whole job on a made-up class."""
    with terminal.ProgressBars() as progress:
        built, graded = grader.demo(folder, progress=progress)
    build.summarise(built)
    click.echo()
    grade.summarise(graded)
    first = graded.results[0].enrolled.folder
    click.echo("\nOpen these in a browser:")
    terminal.show_paths(
        {
            folder / "students" / first / "sheet.html": "what one student was given",
            folder / "results" / "feedback" / f"{first}.html": "and what they get back",
        }
    )
