from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.course.grading import Graded

MISTAKES_SHOWN = 3


@click.command("grade")
@click.argument("folder", type=terminal.PATH, metavar="DIR")
@click.argument("answers", nargs=-1, type=terminal.PATH)
@terminal.decimal_mark_option
@click.option("--feedback/--no-feedback", default=True, help="Write a page for each student (the default).")
def command(folder: Path, answers: tuple[Path, ...], **options: Any) -> None:
    """Mark the class.

    ANSWERS are tables of answers, filled forms, or folders or zips of forms. A student's newest
    submission replaces their earlier one; students who are not in these files keep theirs.
    """
    with terminal.ProgressBars() as progress:
        summarise(grader.grade(folder, answers, progress=progress, **options))


def summarise(graded: "Graded") -> None:
    record, results = graded.record, graded.results
    terminal.warn(graded.problems)
    mean = (
        f": mean {sum(each.points for each in results) / len(results):.1f} of {record.max_points:g}"
        if results
        else ""
    )
    click.secho(
        f"Marked {len(results):,} of {terminal.count(len(record.students), 'student')}{mean}.", bold=True
    )
    marks = [mark for result in results for mark in result.marks]
    if verdicts := Counter(mark.verdict for mark in marks):
        click.echo(
            "Answers: " + ", ".join(f"{times:,} {verdict}" for verdict, times in verdicts.most_common()) + "."
        )
    if mistakes := Counter((name, mark.part) for mark in marks for name in mark.mistakes):
        commonest = (
            f"{name} in {part} ({times:,})" for (name, part), times in mistakes.most_common(MISTAKES_SHOWN)
        )
        click.echo(f"Commonest mistakes: {', '.join(commonest)}.")
    folder = graded.folder / "results"
    terminal.show_paths(
        {
            folder / "grades.csv": "each student's total",
            folder / "marks.csv": "every answer, with the reason for its mark",
            folder / "feedback": "a page for each student, with their solution",
        }
    )
