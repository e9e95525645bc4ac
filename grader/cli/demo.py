import os
import sys
from pathlib import Path

import click

import grader
from grader.cli import build, grade, terminal


@click.command("demo")
@click.argument("folder", type=terminal.PATH, metavar="[DIR]", default="demo")
@click.option("--no-open", is_flag=True, help="Do not open the report in a browser.")
def command(folder: Path, no_open: bool) -> None:
    """Do the whole job on a made-up class, and show its report."""
    with terminal.ProgressBars() as progress:
        built, graded = grader.demo(folder, progress=progress)
    build.summarise(built)
    click.echo()
    grade.summarise(graded)
    first, report = graded.results[0].enrolled.folder, folder / "results" / "report.html"
    click.echo(f"\nTo see why a mark was given: {terminal.to_paste('explain', folder, first)}")
    click.echo("\nOpen these in a browser:")
    terminal.show_paths(
        {
            folder / "students" / first / "sheet.html": "what one student was given",
            folder / "results" / "feedback" / f"{first}.html": "and what they get back",
            report: "the class report: start here",
        }
    )
    if not no_open and _someone_is_watching():
        import webbrowser

        webbrowser.open(report.resolve().as_uri())


def _someone_is_watching() -> bool:
    # Without a desktop, a text browser would take over the terminal.
    has_desktop = sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
    return has_desktop and sys.stdin.isatty() and sys.stdout.isatty()
