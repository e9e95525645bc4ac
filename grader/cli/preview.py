import importlib.util
import sys
from pathlib import Path
from typing import Any

import click

import grader
from grader.cli import terminal


@click.command("preview")
@click.argument("exercise")
@click.option("--seed", metavar="TEXT", help="Show the same variant each time.")
@click.option(
    "--out", type=terminal.PATH, metavar="FILE.html", help="Write a page, with plots, instead of text."
)
@terminal.templates_option
def command(exercise: str, out: Path | None, **options: Any) -> None:
    """Show one variant with its solution.

    EXERCISE is a built-in name, an exercise file or a problem-set file.
    """
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise grader.GraderError(f"{out}: the name must end in .html.")
    _put_off_unused_numpy()
    text = grader.preview(exercise, html=bool(out), **options)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8")
    click.echo(f"Wrote {out}." if out else text)


def _put_off_unused_numpy() -> None:
    """SciPy loads every part of NumPy as it starts, which would be a tenth of this command's time."""
    for part in ("f2py", "polynomial", "random", "testing"):
        spec = importlib.util.find_spec(f"numpy.{part}")
        if spec and spec.loader and spec.name not in sys.modules:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(sys.modules["numpy"], part, module)
