"""What this server offers. It is read once, and is the same in every worker."""

from functools import lru_cache

from django.conf import settings

from grader.course.folder import Folder
from grader.course.record import Record
from grader.practice.catalogue import Catalogue


def records() -> list[Record]:
    return _records(tuple(settings.GRADER_FOLDERS))


def catalogue() -> Catalogue:
    return _catalogue(tuple(settings.GRADER_FOLDERS))


@lru_cache(maxsize=2)
def _records(folders: tuple[str, ...]) -> list[Record]:
    return list(map(_record, folders))


@lru_cache(maxsize=2)
def _catalogue(folders: tuple[str, ...]) -> Catalogue:
    return Catalogue(_records(folders))


def _record(path: str) -> Record:
    with Folder.open(path) as folder:
        return folder.record()
