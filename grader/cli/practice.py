import sys
from contextlib import suppress

import click

import grader


@click.command("practice")
@click.argument("exercise", required=False)
@click.option("--number", type=int, metavar="N", help="Start with this problem, as numbered on the server.")
def command(exercise: str | None, number: int | None) -> None:
    """Practise in the terminal, with hints and worked solutions."""
    with suppress(KeyboardInterrupt):
        grader.practise(exercise, number=number, ask=input if sys.stdin.isatty() else _piped, say=click.echo)


def _piped(prompt: str) -> str:
    """Without a terminal nothing prompts: answers are read a line at a time, and shown as they are used."""
    line = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
    if not line:
        raise EOFError
    click.echo(prompt + line.rstrip())
    return line
