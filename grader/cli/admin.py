import os
from pathlib import Path

import click

import grader
from grader.cli import terminal

PLATFORM = click.IntRange(1, 2**31)


@click.group("admin")
def command() -> None:
    """Look after the server: logins, links, LMSs and backups.

    Run it with the server's own GRADER_HOME, DATABASE_URL and GRADER_URL.
    """


@command.command()
@click.argument("name")
@click.argument("folders", nargs=-1, type=terminal.PATH, metavar="[DIR]...")
@click.option("--reset", is_flag=True, help="Make a new password.")
@click.option("--remove", is_flag=True, help="Delete the login.")
def login(name: str, folders: tuple[Path, ...], reset: bool, remove: bool) -> None:
    """Make an instructor's login, or give it more folders."""
    if remove:
        grader.administration().remove_login(name)
        click.echo(f"Removed {name}.")
        return
    password = grader.administration().make_login(name, folders, reset=reset)
    click.echo(f"Login:    {name}\nPassword: {password or '(unchanged; --reset makes a new one)'}")


@command.command()
@terminal.folder_argument
def links(folder: Path) -> None:
    """Print each student's personal link, as CSV."""
    click.echo(grader.administration().personal_links(folder).encode(), nl=False)
    _warn_if_local()


@command.command()
@click.argument("lms", metavar="LMS-ADDRESS")
def invite(lms: str) -> None:
    """Print an address that registers that LMS, once, within a week."""
    click.echo(grader.administration().invite(lms))
    _warn_if_local()


def _warn_if_local() -> None:
    if not os.environ.get("GRADER_URL"):
        terminal.warn(
            ["This works only on this machine. For others, set GRADER_URL to the server's address."]
        )


@command.command()
def platforms() -> None:
    """List the registered LMSs, and the scores waiting for each."""
    listed = grader.administration().platforms()
    for each in listed:
        allowed = ", ".join(name for name, is_active in each.deployments if is_active) or "none"
        click.echo(
            f"{each.number}  {each.origin}  client {each.client}{'' if each.is_active else '  (blocked)'}"
        )
        click.echo(f"   deployments: {allowed}; scores waiting: {each.waiting}, failing: {each.failing}")
    if not listed:
        click.echo("No LMS is registered. `grader admin invite` starts that.")


@command.command()
@click.argument("platform", type=PLATFORM)
@click.argument("deployment")
def deployment(platform: int, deployment: str) -> None:
    """Accept launches from another deployment of a platform."""
    grader.administration().allow_deployment(platform, deployment)
    click.echo(f"Platform {platform} may launch from deployment {deployment}.")


@command.command()
@click.argument("platform", type=PLATFORM)
@click.option("--undo", is_flag=True, help="Accept them again.")
def block(platform: int, undo: bool) -> None:
    """Refuse a platform's launches and passes. Its data stay."""
    grader.administration().set_trust(platform, undo)
    click.echo(f"Platform {platform} is {'accepted' if undo else 'blocked'}.")


@command.command()
@click.argument("student")
@click.option("--yes", is_flag=True, help="Do it. Without this, it only lists.")
def erase(student: str, yes: bool) -> None:
    """Erase a student, by id, email or student number."""
    server = grader.administration()
    works = server.work_of(student)
    click.echo("\n".join(map(server.describe, works)))
    if yes:
        server.erase(works)
    click.echo("Erased." if yes else "Nothing was erased. Add --yes to erase these.")


@command.command()
@click.argument("out", type=terminal.PATH, metavar="FILE")
def backup(out: Path) -> None:
    """Copy the SQLite database, even while it is served."""
    grader.administration().back_up(out)
    click.echo(f"Wrote {out}. It holds students' work and the LTI private key.")


@command.command()
def deliver() -> None:
    """Send scores until stopped, beside another WSGI server."""
    grader.administration().deliver()
