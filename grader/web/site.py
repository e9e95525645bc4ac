"""What this server offers. It is read once, and is the same in every worker."""

from functools import lru_cache

from django.conf import settings

from grader.course.record import Record
from grader.practice.catalogue import Catalogue
from grader.web.homework.folders import Outline


def folders() -> dict[str, Record]:
    """Each served folder's rules, by its identity."""
    return _read(tuple(settings.GRADER_FOLDERS))[0]


def catalogue() -> Catalogue:
    return _read(tuple(settings.GRADER_FOLDERS))[1]


@lru_cache(maxsize=2)
def _read(paths: tuple[str, ...]) -> tuple[dict[str, Record], Catalogue]:
    rules, issued = {}, set[int]()
    for outline in map(Outline.of, paths):
        rules[outline.identity] = outline.rules
        issued.update(outline.fingerprints())
    return rules, Catalogue(list(rules.values()), issued=issued)
