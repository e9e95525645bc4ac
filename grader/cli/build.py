from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.course.building import Built


@click.command("build")
@click.argument("exercises", nargs=-1, metavar="EXERCISE...")
@click.option(
    "--roster", type=terminal.PATH, metavar="FILE", help="A class list: id, name, email, or an LMS export."
)
@click.option("--students", type=int, metavar="N", help="A class of this size, with ids s001, s002...")
@click.option("--out", type=terminal.PATH, metavar="DIR", required=True, help="The assignment folder.")
@click.option(
    "--seed", metavar="TEXT", help="Makes the data repeatable. Keep it secret; by default it is random."
)
@click.option(
    "--pdf", is_flag=True, help="Also write PDFs: each sheet, the whole class in one file, and a key."
)
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    help="The paper for the PDFs; a4 by default. Implies --pdf.",
)
@terminal.decimal_mark_option
@terminal.templates_option
def command(exercises: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write each student's sheet, and the key.

    EXERCISE is a built-in name, an exercise file or a problem-set file. To add late students, run it
    again on the same folder with the longer roster and no EXERCISE. Nothing that was issued changes.
    """
    with terminal.ProgressBars() as progress:
        built = grader.build(exercises, out=out, progress=progress, **options)
    summarise(built)
    click.echo(f"When the answers are in: {terminal.to_paste('grade', out, 'ANSWERS')}")


def summarise(built: "Built") -> None:
    record, kept = built.record, len(built.record.students) - built.added
    size = f"{terminal.count(len(record.parts), 'part')}, {record.max_points:g} points"
    earlier = f"; {terminal.count(kept, 'student')} kept what they had" if kept else ""
    click.secho(
        f"Built '{record.title}' ({size}) for {terminal.count(built.added, 'student')}{earlier}.", bold=True
    )
    printed = {}
    if record.paper:
        from grader.course.printing import KEY_FILE, class_files

        for name, students in class_files(record).items():
            sheets = terminal.count(len(students), "sheet")
            printed[built.folder / name] = f"{sheets}, to print on both sides of the paper"
        printed[built.folder / KEY_FILE] = "the answers, for marking by hand"
    terminal.show_paths(
        {
            built.folder / "students": "a folder for each student, safe to hand out",
            built.folder / "instructor": "the key, solutions and record: keep these to yourself",
        }
        | printed
    )
    terminal.note(built.notes)
    terminal.warn(built.warnings)
