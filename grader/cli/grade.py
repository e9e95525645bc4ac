from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.course.grading import Graded

MISTAKES_SHOWN = 3
UNREADABLE_SHOWN = 5


@click.command("grade")
@terminal.folder_argument
@click.argument("answers", nargs=-1, type=terminal.PATH)
@terminal.decimal_mark_option
@click.option("--feedback/--no-feedback", default=True, help="Write a page for each student (the default).")
def command(folder: Path, answers: tuple[Path, ...], **options: Any) -> None:
    """Mark the class.

    ANSWERS are tables of answers, filled forms, folders or zips of forms, or a Moodle or Canvas
    quiz's download. A student's newest submission replaces their earlier one; students who are not in
    these files keep theirs. With no ANSWERS, the results are written again.
    """
    with terminal.ProgressBars() as progress:
        summarise(grader.grade(folder, answers, progress=progress, **options))


def summarise(graded: "Graded") -> None:
    report, folder = graded.report, graded.folder / "results"
    terminal.warn(graded.problems)
    mean = f": mean {report.scores.mean:.1f} of {graded.record.max_points:g}" if report.scores else ""
    click.secho(
        f"Marked {report.submitted:,} of {terminal.count(report.enrolled, 'student')}{mean}.", bold=True
    )
    if verdicts := sum((part.verdicts for part in report.parts), Counter[str]()):
        tally = ", ".join(f"{times:,} {verdict}" for verdict, times in verdicts.most_common())
        click.echo(f"Answers: {tally}.")
    if mistakes := report.mistakes[:MISTAKES_SHOWN]:
        commonest = ", ".join(f"{each.name} in {each.label} ({each.students:,})" for each in mistakes)
        click.echo(f"Commonest mistakes: {commonest}.")
    _show_unreadable(graded)
    if report.resemblances:
        similar = terminal.count(len(report.resemblances), "submission")
        click.echo(f"To look into, in the report: {similar} with answers that fit another student's data.")
    paths = {
        folder / "report.html": "the class report",
        folder / "grades.csv": "each student's total",
        folder / "marks.csv": "every answer, with the reason for its mark",
    }
    if report.review:
        paths[folder / "review.csv"] = "the unreadable answers"
    if graded.has_feedback:
        paths[folder / "feedback"] = "a page for each student, with their solution"
    click.echo("Wrote:")
    terminal.show_paths(paths)
    if any(result.submission.variants for result in graded.results):
        gradebook = terminal.to_paste("gradebook", graded.folder, "--out", "FILE.csv")
        click.echo(f"For a file to upload to the LMS: {gradebook}")


def _show_unreadable(graded: "Graded") -> None:
    from grader.course.answers.forms import PartIndex
    from grader.course.lookup import described
    from grader.tables import quoted

    review, labels = graded.report.review, PartIndex(graded.record.parts).labels
    if not review:
        return
    click.echo(
        f"To review: {terminal.count(len(review), 'unreadable answer')}, worth 0 until you give a mark."
    )
    for student, mark, answer in review[:UNREADABLE_SHOWN]:
        label = labels[f"{mark.exercise}.{mark.part}"]
        click.echo(f"  {described(student)}, {label}: {quoted(mark.typed)} (the key is {answer})")
    if review[UNREADABLE_SHOWN:]:
        click.echo(f"  and {len(review) - UNREADABLE_SHOWN:,} more")
    override = terminal.to_paste("override", graded.folder, "STUDENT", "PART", "POINTS", "--reason", "TEXT")
    click.echo(f"To give one: {override}")
