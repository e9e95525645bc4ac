import json

import click

import grader

COLUMNS = ("name", "level", "topic", "minutes", "title")


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    """List the built-in exercises."""
    rows = [{column: getattr(each, column) for column in COLUMNS} for each in grader.list_exercises()]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    widths = [max(len(str(cell)) for cell in (column, *(row[column] for row in rows))) for column in COLUMNS]
    click.secho("  ".join(map(str.ljust, COLUMNS, widths)).rstrip(), bold=True)
    for row in rows:
        click.echo("  ".join(map(str.ljust, map(str, row.values()), widths)).rstrip())
