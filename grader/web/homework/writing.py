"""Transactions for the paths that are busy at a deadline."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import RLock

from django.db import connection, transaction

_turn = RLock()


@contextmanager
def writing() -> Iterator[None]:
    """SQLite has one writer, and those who wait for it sleep and retry. Threads queue here instead."""
    with _turn if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        yield
