import json
from pathlib import Path
from typing import Any

import click

import grader
from grader.cli import terminal


@click.command("solve")
@click.argument("file", type=terminal.PATH)
@click.option("--x", required=True, metavar="COLUMN", help="The predictor.")
@click.option("--y", required=True, metavar="COLUMN", help="The response.")
@click.option("--at", type=terminal.number, metavar="X", help="Also predict at this x.")
@click.option(
    "--level", type=terminal.number, default="0.95", metavar="0.95", help="The level of the intervals."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--r-output", "as_r", is_flag=True, help="Print R's summary(lm()) and anova().")
@terminal.decimal_mark_option
def command(file: Path, x: str, y: str, as_json: bool, as_r: bool, **options: Any) -> None:
    """Fit a line to two columns of a CSV, TSV or XLSX file."""
    if as_json and as_r:
        raise click.UsageError("Choose one of --json and --r-output.")
    solution = grader.solve_file(file, x, y, **options)
    if solution.dropped:
        terminal.warn([f"{file}: dropped {terminal.count(solution.dropped, 'row')} with a missing value."])
    if as_json:
        click.echo(json.dumps(solution.to_json(), indent=2, allow_nan=False))
    elif as_r:
        click.echo(grader.r_output(solution, x, y), nl=False)
    else:
        sign = "-" if solution.b1 < 0 else "+"
        click.secho(f"{y} = {solution.b0:.7g} {sign} {abs(solution.b1):.7g} * {x}\n", bold=True)
        values = solution.to_json()
        for name in solution:
            click.echo(f"{name:<21}{_shown(values[name])}")


def _shown(value: float | list[float] | None) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_shown, value))})"
    return "undefined" if value is None else f"{value:.7g}"
