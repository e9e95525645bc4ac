"""What an assignment folder stores. docs/building.md describes the format."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct, structs

from grader.course.people.roster import Student
from grader.course.submission import Submission
from grader.exercise.blueprint import Blueprint
from grader.exercise.schema import Exercise
from grader.exercise.templates import Templates
from grader.exercise.variant import Variant

FORMAT = 1
Paper = Literal["a4", "letter"]


class Stored(Struct, frozen=True, kw_only=True):
    """Any stored file. Its version is read first, so that a newer one is refused by name."""

    format: int = FORMAT


class Enrolled(Struct, frozen=True):
    student: Student
    folder: str
    variants: tuple[Variant, ...]  # one for each exercise


class Record(Stored, frozen=True, kw_only=True):
    """All that was issued. Marking reads this, never the exercise files."""

    seed: str
    title: str
    instructions: str = ""
    decimal_mark: Literal[".", ","] | None = None
    templates: dict[str, str] = {}
    paper: Paper | None = None  # None until PDFs are asked for
    exercises: tuple[Exercise, ...]
    # What each dropped `exercise.part` would be worth. It stays in its exercise, worth 0 points.
    dropped: dict[str, float] = {}
    students: tuple[Enrolled, ...] = ()
    # Ids that were added by mistake. Their variants stay, as a quiz or a server may be using them.
    removed: tuple[str, ...] = ()

    def blueprints(self) -> list[Blueprint]:
        templates = Templates(self.templates)
        return [Blueprint(exercise, templates) for exercise in self.exercises]

    def without_class(self) -> Self:
        """The rules alone."""
        return structs.replace(self, students=(), removed=(), paper=None)

    def without_removed(self, received: Iterable[Submission]) -> Self:
        """For results and handouts, and never stored. Anyone who has handed in work stays."""
        gone = set(self.removed).difference(each.student for each in received)
        return structs.replace(self, students=tuple(e for e in self.students if e.student.id not in gone))

    def counted(self, exercise: Exercise) -> Exercise:
        """An exercise without the parts that have been dropped."""
        parts = (part for part in exercise.parts if f"{exercise.name}.{part.id}" not in self.dropped)
        return structs.replace(exercise, parts=tuple(parts))

    @property
    def parts(self) -> list[tuple[str, str]]:
        return [(exercise.name, part.id) for exercise in self.exercises for part in exercise.parts]

    @property
    def max_points(self) -> float:
        return round(sum(part.points for exercise in self.exercises for part in exercise.parts), 9)


class Submissions(Stored, frozen=True, kw_only=True):
    """Every submission as typed, in the order received."""

    received: tuple[Submission, ...] = ()
    # Students who were listed with a wholly blank row or form, which is not a submission.
    blank: tuple[str, ...] = ()
