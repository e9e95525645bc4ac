from pathlib import Path
from typing import TYPE_CHECKING

import click

import grader
from grader.cli import terminal

if TYPE_CHECKING:
    from grader.audit import Audit, PartAudit

HEADINGS = ("part", "figures", "honest rejected", "mistakes accepted", "band", "redraws", "undetectable")


@click.command("check")
@click.argument("exercises", nargs=-1, required=True, metavar="EXERCISE...")
@click.option("--variants", type=int, default=300, metavar="N", show_default=True, help="How many to try.")
@terminal.templates_option
def command(exercises: tuple[str, ...], variants: int, templates: Path | None) -> None:
    """Audit exercises with simulated students, before release.

    EXERCISE is a built-in name, an exercise file or a problem-set file. The exit status is 1 if an
    honest answer would be marked wrong, or a known mistake right.
    """
    audits = grader.check(exercises, variants=variants, templates=templates)
    for audit in audits:
        show(audit)
    if faults := sum(len(audit.faults) for audit in audits):
        click.secho(f"{terminal.count(faults, 'fault')} found.", fg="red", bold=True)
        raise click.exceptions.Exit(1)
    honest = sum(part.honest for audit in audits for part in audit.parts)
    click.secho(
        f"No faults in {terminal.count(len(audits), 'exercise')}, with {honest:,} honest answers tried.",
        bold=True,
    )
    if any(part.undetectable for audit in audits for part in audit.parts):
        click.echo(
            "Undetectable mistakes come too near the right answer, and are marked right at the rates shown."
        )


def show(audit: "Audit") -> None:
    implausible = f", and {_percent(audit.implausible)} for its conditions" if audit.implausible else ""
    redrawn = (
        f"{_percent(audit.nudged)} nudged and {_percent(audit.redraws)} redrawn for marking{implausible}"
    )
    name = click.style(audit.exercise, bold=True)
    click.echo(f"{name}: {terminal.count(audit.variants, 'variant')}; {redrawn}")
    rows = [HEADINGS, *map(_cells, audit.parts)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *numbers, last in rows:
        cells = (first.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), last)
        click.secho("  " + "  ".join(cells), dim=last == HEADINGS[-1])
    terminal.warn(audit.warnings)
    for fault in audit.faults:
        click.echo(click.style("Fault: ", fg="red", bold=True) + fault)
    click.echo()


def _cells(part: "PartAudit") -> tuple[str, ...]:
    is_choice = part.width is None
    return (
        part.id,
        "-" if is_choice else str(part.figures),
        f"{part.honest_rejected:,} of {part.honest:,}",
        f"{part.mistakes_accepted:,} of {part.mistakes:,}" if part.mistakes else "-",
        "-" if part.width is None else f"±{_percent(part.width)}",
        "-" if is_choice else _percent(part.redraws),
        ", ".join(f"{name} {_percent(rate)}" for name, rate in part.undetectable.items()) or "-",
    )


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
