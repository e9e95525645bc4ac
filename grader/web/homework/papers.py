"""Turns stored rows into the values that the command line works on, and calls it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property, lru_cache
from threading import Lock

from msgspec import Struct, json, structs

from grader.course.answer_files import Submission
from grader.course.decisions import Decisions
from grader.course.documents import Documents
from grader.course.record import Enrolled, Record
from grader.course.results import Result, mark_student, read_submission
from grader.course.roster import Student
from grader.generate.variants import Generator
from grader.marking.marker import Marker
from grader.marking.reading import Reading
from grader.practice.drill import drawing
from grader.web.homework.models import Assignment, Attempt, Terms, Work

Answers = Mapping[str, str]
"""As typed, by `exercise.part`."""


class _Named(Struct):
    """An `Enrolled`, read without its variants."""

    student: Student


class Paper:
    """An assignment's rules, with all that is slow to prepare from them. Safe across threads."""

    def __init__(self, rules: Record) -> None:
        self.rules = rules
        self.keys = [f"{exercise}.{part}" for exercise, part in rules.parts]
        self.documents = Documents(rules)
        self.shares_data = any(blueprint.shares_data for blueprint in self.documents.blueprints)
        self._markers = [Marker(blueprint) for blueprint in self.documents.blueprints]
        self._marking = Lock()

    @cached_property
    def _generators(self) -> list[Generator]:
        return [Generator(blueprint) for blueprint in self.documents.blueprints]

    def issue(self, student: Student) -> Enrolled:
        with drawing:
            variants = tuple(each.variants(self.rules.seed, [student.id])[0] for each in self._generators)
        return Enrolled(student, "", variants)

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
    return Paper(json.decode(rules, type=Record))


def rules_of(record: Record) -> bytes:
    return json.encode(structs.replace(record, students=(), paper=None))


def decisions_of(assignment: Assignment) -> Decisions:
    return json.decode(assignment.decisions, type=Decisions)


def enrolled_of(work: Work) -> Enrolled:
    return json.decode(work.enrolled, type=Enrolled)


def student_of(work: Work) -> Student:
    return json.decode(work.enrolled, type=_Named).student


def answers_in(stored: bytes | memoryview) -> dict[str, str]:
    return json.decode(stored, type=dict[str, str])


def as_submission(student: str, answers: Answers, number: int, time: datetime) -> Submission:
    # The order of attempts decides which counts. A timestamp would let two workers' clocks decide.
    return Submission(student, dict(answers), f"attempt {number}, {time:%Y-%m-%d %H:%M:%S} UTC")


def submissions(assignment: Assignment, work: Work | None = None) -> list[Submission]:
    attempts = (
        Attempt.objects.filter(work=work) if work else Attempt.objects.filter(work__assignment=assignment)
    )
    rows = attempts.order_by("number").values_list("work__student", "answers", "number", "time")
    return [as_submission(student, answers_in(typed), number, time) for student, typed, number, time in rows]


def record_of(assignment: Assignment, works: Iterable[Work]) -> Record:
    students = tuple(map(enrolled_of, works))
    return structs.replace(paper_of(assignment).rules, title=assignment.title, students=students)
