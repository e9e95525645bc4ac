import json

import click

import grader


@click.command("list")
@click.option("--questions", is_flag=True, help="List all that a part can ask, in place of the exercises.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(questions: bool, as_json: bool) -> None:
    """List the built-in exercises or questions."""
    import msgspec

    listed = msgspec.to_builtins(grader.list_questions() if questions else grader.list_exercises())
    if as_json:
        click.echo(json.dumps(listed, indent=2))
        return
    rows = [list(listed[0]), *(list(map(_cell, each.values())) for each in listed)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.secho("  ".join(map(str.ljust, row, widths)).rstrip(), bold=row is rows[0])


def _cell(value: object) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value)
