"""Turns stored rows into the values that the command line works on, and calls it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property, lru_cache
from threading import Lock

from msgspec import json, structs

from grader.course.decisions import Decisions, PastRegrade
from grader.course.documents import Documents
from grader.course.people.roster import Student
from grader.course.record import Enrolled, Record
from grader.course.results import Result, mark_student, read_submission
from grader.course.submission import Submission
from grader.exercise.variant import Variant
from grader.generate.variants import Generator
from grader.marking.marker import Marker
from grader.marking.reading import Reading
from grader.practice.drill import drawing
from grader.web.homework.models import Assignment, Attempt, Terms, Work

Answers = Mapping[str, str]
"""As typed, by `exercise.part`."""

GROUP_STUDENTS, GROUP_POINTS = 2_000, 500_000
_PERSONAL = ("overrides", "kept", "top_ups")


class Paper:
    """An assignment's rules, with all that is slow to prepare from them. Safe across threads."""

    def __init__(self, rules: Record) -> None:
        self.rules = rules
        self.keys = [f"{exercise}.{part}" for exercise, part in rules.parts]
        self.documents = Documents(rules)
        self._markers = [Marker(blueprint) for blueprint in self.documents.blueprints]
        self._marking = Lock()

    @cached_property
    def _generators(self) -> list[Generator]:
        return [Generator(blueprint) for blueprint in self.documents.blueprints]

    def issue(self, student: str) -> tuple[Variant, ...]:
        with drawing:
            return tuple(each.variants(self.rules.seed, [student])[0] for each in self._generators)

    def read(self, enrolled: Enrolled, answers: Answers) -> dict[str, Reading]:
        submission = Submission(enrolled.student.id, dict(answers), "")
        readings = read_submission(self.rules, enrolled, submission, self._markers)
        return dict(zip(self.keys, (reading for own in readings for reading in own), strict=True))

    def mark(self, enrolled: Enrolled, received: Iterable[Submission], decisions: Decisions) -> Result:
        with self._marking:
            return mark_student(self.rules, enrolled, received, decisions, self._markers)


def paper_of(terms: Terms) -> Paper:
    return _paper(bytes(terms.rules))


@lru_cache(maxsize=64)
def _paper(rules: bytes) -> Paper:
    return Paper(rules_in(rules))


def rules_in(stored: bytes | memoryview) -> Record:
    return json.decode(stored, type=Record)


def rules_of(record: Record) -> bytes:
    return json.encode(record.without_class())


def decisions_of(assignment: Assignment, works: Iterable[Work]) -> Decisions:
    own = [json.decode(work.decisions, type=Decisions) for work in works]
    personal = {kind: tuple(each for one in own for each in getattr(one, kind)) for kind in _PERSONAL}
    regrades = json.decode(assignment.regrades, type=tuple[PastRegrade, ...])
    return structs.replace(Decisions(regrades=regrades), **personal)


def share_out(decisions: Decisions, works: Iterable[Work]) -> None:
    """Gives each work the decisions about its student, unsaved."""
    own: dict[str, dict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
    for kind in _PERSONAL:
        for each in getattr(decisions, kind):
            own[each.student][kind].append(each)
    for work in works:
        work.decisions = json.encode(own[work.student])


def enrolled_of(work: Work) -> Enrolled:
    return Enrolled(student_of(work), "", json.decode(work.issued.variants, type=tuple[Variant, ...]))


def student_of(work: Work) -> Student:
    return json.decode(work.person, type=Student)


def answers_in(stored: bytes | memoryview) -> dict[str, str]:
    return json.decode(stored, type=dict[str, str])


def as_submission(student: str, answers: Answers, number: int, time: datetime) -> Submission:
    # The order of attempts decides which counts. A timestamp would let two workers' clocks decide.
    return Submission(student, dict(answers), f"attempt {number}, {time:%Y-%m-%d %H:%M:%S} UTC")


def submissions(works: Iterable[Work]) -> list[Submission]:
    students = {work.pk: work.student for work in works}
    rows = Attempt.objects.filter(work__in=students).order_by("work", "number")
    return [
        as_submission(students[work], answers_in(typed), number, time)
        for work, typed, number, time in rows.values_list("work", "answers", "number", "time")
    ]


def in_groups(assignment: Assignment, **which: object) -> Iterator[list[Work]]:
    """The class with its variants, in groups that are quick to mark and small in memory."""
    points = sum(blueprint.largest_n for blueprint in paper_of(assignment).documents.blueprints)
    size, last = max(1, min(GROUP_STUDENTS, GROUP_POINTS // points)), 0
    works = assignment.work_set.filter(**which).select_related("issued").order_by("pk")
    while group := list(works.filter(pk__gt=last)[:size]):
        yield group
        last = group[-1].pk


def record_of(assignment: Assignment, works: Iterable[Work]) -> Record:
    students = tuple(map(enrolled_of, works))
    return structs.replace(paper_of(assignment).rules, title=assignment.title, students=students)
