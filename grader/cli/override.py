from pathlib import Path
from typing import Any

import click

import grader
from grader.cli import terminal


@click.command("override")
@terminal.folder_argument
@click.argument("student")
@click.argument("part")
@click.argument("points", type=terminal.number, required=False)
@click.option(
    "--reason", required=True, metavar="TEXT", help="Why. Kept for staff; the student does not see it."
)
@click.option("--comment", default="", metavar="TEXT", help="A sentence for the student's feedback page.")
@click.option("--remove", is_flag=True, help="Go back to the automatic mark.")
def command(
    folder: Path, student: str, part: str, points: float | None, remove: bool, **options: Any
) -> None:
    """Set one mark by hand.

    STUDENT is an id, an email or a name. The mark lasts through every regrade. If the student later hands
    in a different answer to PART, that answer is marked automatically, and `grade` tells you.
    """
    from grader.course.lookup import described

    if remove == (points is not None):
        raise click.UsageError("Give either POINTS or --remove.")
    with terminal.ProgressBars() as progress:
        done = grader.override(folder, student, part, points, progress=progress, **options)
    was, mark = done.marks
    old, new, most, old_total, total = map(
        terminal.points, (was.points, mark.points, mark.max_points, done.before.points, done.after.points)
    )
    who = described(done.after.student)
    click.secho(f"{who}, {part}: {old} -> {new} of {most}. Total: {old_total} -> {total}.", bold=True)
    click.echo(f"Updated {folder / 'results'}.")
    if not done.after.submission.source and not remove:
        terminal.note(["This student has no submission. They now have a grade, with 0 for unmarked parts."])
