from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.course.regrading import Regraded

STUDENTS_SHOWN = 10


@click.command("regrade")
@terminal.folder_argument
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@click.option("--drop", multiple=True, metavar="PART", help="Stop counting a part, or a whole exercise.")
@click.option("--restore", multiple=True, metavar="PART", help="Count a dropped part again.")
@click.option("--no-lower", is_flag=True, help="Promise that no mark goes down, now or in a later `grade`.")
@click.option("--dry-run", is_flag=True, help="Show who would gain and lose, and change nothing.")
@click.option("--all", "everyone", is_flag=True, help="List everyone who gains or loses.")
def command(folder: Path, exercises: tuple[str, ...], everyone: bool, **options: Any) -> None:
    """Mark again with changed points, tolerances or credit.

    EXERCISE is the edited exercise or problem-set file. To edit a built-in one, copy it with
    `grader new NAME --from NAME`. The students' data never change, and overrides stay.
    """
    with terminal.ProgressBars() as progress:
        done = grader.regrade(folder, exercises, progress=progress, **options)
    terminal.note(done.notes)
    terminal.warn(done.warnings)
    if not done.changes:
        click.secho("Nothing to change: these marking rules are already in force.", bold=True)
        return
    click.secho("Would change:" if options["dry_run"] else "Changed:", bold=True)
    for change in done.changes:
        click.echo(f"  {change}")
    _show_moves(done, None if everyone else STUDENTS_SHOWN)
    if any(move.change < 0 for move in done.moves):
        remedy = "add" if options["dry_run"] else "undo this change and make it again with"
        click.echo(f"To keep anyone from going down, {remedy} --no-lower.")
    if options["dry_run"]:
        click.echo("Nothing was written. To apply this, run it again without --dry-run.")
    elif done.moves:
        terminal.show_paths({folder / "results" / "regrade.csv": "everyone's points, before and after"})
        click.echo("The key and results are up to date. Write any gradebook or feedback handout again.")


def _show_moves(done: "Regraded", most: int | None) -> None:
    from grader.course.lookup import described

    was, now = (terminal.points(record.max_points) for record in (done.before, done.record))
    if was != now:
        click.echo(f"The total goes from {was} to {now} points, so students are compared by percentage.")
    if not done.moves:
        click.echo("Nobody has been marked yet.")
        return
    by_size = sorted(done.moves, key=lambda move: -abs(move.change))
    gains, losses = ([move for move in by_size if move.change * sign > 0] for sign in (1, -1))
    same = len(by_size) - len(gains) - len(losses)
    click.secho(f"Students: {len(gains):,} up, {len(losses):,} down, {same:,} unchanged.", bold=True)
    if gains or losses:
        click.echo("The largest changes, in percentage points:" if most else "In percentage points:")
    for moves in (gains, losses):
        for move in moves[:most]:
            before, after = terminal.points(move.before), terminal.points(move.after)
            points = f"{before}/{was} -> {after}/{now}"
            click.echo(f"  {move.change:+6.1f}  {points:<20} {described(move.student)}")
        if most and moves[most:]:
            click.echo(f"  and {len(moves) - most:,} more (--all lists them)")
    if done.spared:
        click.echo(f"The promise to lower no mark protects {terminal.count(done.spared, 'student')}.")
