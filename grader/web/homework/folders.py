"""Copies a served folder into the database, so that its students get the variants that were issued."""

from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path

from django.db import transaction
from msgspec import Raw, Struct, json, structs

from grader.course.folder import RECORD, Folder
from grader.course.people.roster import Student
from grader.course.record import Record
from grader.course.rules import PART_RULES, revised
from grader.errors import GraderError
from grader.exercise.schema import Part
from grader.practice.drill import fingerprint
from grader.web.homework import deciding
from grader.web.homework.models import Assignment, Erased, Issued, Work
from grader.web.homework.papers import rules_in, rules_of

BATCH = 500


class _Entry(Struct, frozen=True):
    student: Student
    variants: Raw


class _Data(Struct, frozen=True):
    """The start of a `Variant`."""

    code: str
    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()


class Outline(Record, frozen=True, kw_only=True):
    """A record whose variants are left as JSON: decoding a large class's takes seconds and gigabytes."""

    students: tuple[_Entry, ...] = ()  # type: ignore[assignment]

    @classmethod
    def of(cls, path: Path | str) -> "Outline":
        with Folder.open(path) as folder:
            return folder.load(RECORD, cls)

    @property
    def rules(self) -> Record:
        return rules_in(rules_of(self))

    @property
    def identity(self) -> str:
        """From what a folder keeps for good, wherever it is moved and whoever joins."""
        first = self.students[0]
        codes = [each.code for each in json.decode(first.variants, type=list[_Data])]
        return sha256(json.encode([self.seed, first.student.id, codes])).hexdigest()

    def fingerprints(self) -> Iterator[int]:
        for entry in self.students:
            yield from (fingerprint(each.x, each.y) for each in json.decode(entry.variants, type=list[_Data]))


def take_in(path: Path | str) -> Assignment:
    """Adds whatever is new: the assignment, late students, or what a regrade has changed in the folder."""
    outline = Outline.of(path)
    rules = rules_of(outline)
    assignment, _ = Assignment.objects.get_or_create(
        folder=outline.identity, defaults={"title": outline.title, "rules": rules, "folder_rules": rules}
    )
    # Through today's schema, so that an upgrade is not taken for a regrade.
    if (earlier := rules_in(assignment.folder_rules)) != outline.rules:
        with Folder.open(path) as folder:
            no_lower = any(each.no_lower for each in folder.decisions().regrades[-1:])
        try:
            deciding.regrade(assignment, partial(_merged, earlier, outline.rules), no_lower)
        except GraderError as error:
            raise GraderError(
                f"{path}: has the seed and first student of work that this server already holds, but cannot "
                f"replace it. Build it again without --seed.\n{error}"
            ) from error
        Assignment.objects.filter(pk=assignment.pk).update(folder_rules=rules)
        assignment.refresh_from_db()
    _enrol(assignment, outline.without_removed(()).students)
    return assignment


def _merged(earlier: Record, folder: Record, served: Record) -> Record:
    """The folder's rules, but for those that have been changed only on the server."""
    if folder.parts != served.parts:
        raise GraderError("Its parts differ.")

    def part_of(record: Record, exercise: int, place: int) -> Part:
        name, part = record.exercises[exercise].name, record.exercises[exercise].parts[place]
        return structs.replace(part, points=record.dropped.get(f"{name}.{part.id}", part.points))

    def merged(exercise: int, place: int) -> Part:
        was, part, ours = (part_of(record, exercise, place) for record in (earlier, folder, served))
        untouched = (rule for rule in PART_RULES if getattr(was, rule) == getattr(part, rule))
        return structs.replace(part, **{rule: getattr(ours, rule) for rule in untouched})

    edited = [
        structs.replace(each, parts=tuple(merged(number, place) for place in range(len(each.parts))))
        for number, each in enumerate(folder.exercises)
    ]
    before, after = set(earlier.dropped), set(folder.dropped)
    ruled = revised(served, edited, after - before, before - after)
    return structs.replace(folder, exercises=ruled.exercises, dropped=ruled.dropped, students=served.students)


def _enrol(assignment: Assignment, roster: tuple[_Entry, ...]) -> None:
    # In small transactions, as the server may be taking submissions.
    for start in range(0, len(roster), BATCH):
        entries = {each.student.id: each for each in roster[start : start + BATCH]}
        with transaction.atomic():
            Assignment.objects.select_for_update().get(pk=assignment.pk)
            known = set(assignment.work_set.filter(student__in=entries).values_list("student", flat=True))
            digests = {Erased.digest_of(assignment, name): name for name in entries if name not in known}
            erased = set(assignment.erased_set.filter(digest__in=digests).values_list("digest", flat=True))
            batch = [entries[name] for digest, name in digests.items() if digest not in erased]
            works = Work.objects.bulk_create(
                Work(assignment=assignment, student=each.student.id, person=json.encode(each.student))
                for each in batch
            )
            Issued.objects.bulk_create(
                Issued(work_id=work.pk, variants=bytes(each.variants))
                for work, each in zip(works, batch, strict=True)
            )
