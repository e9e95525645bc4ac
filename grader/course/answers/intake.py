"""What the readers of forms, tables and quiz downloads share: whose answers these are, and any problems."""

from collections.abc import Callable, Sequence
from datetime import datetime

import msgspec

from grader.course.answers.forms import PartIndex
from grader.course.people.identity import Match, Matcher
from grader.course.people.roster import Student
from grader.tables import Table, quoted


class Entry(msgspec.Struct, frozen=True):
    """One row or form. `times` has its time under each possible order of day and month, or is empty."""

    student: Student | None
    answers: dict[str, str]
    source: str
    times: tuple[datetime, ...] = ()
    variants: dict[str, str] = {}


class Intake:
    """The class, the parts, and the problems found so far."""

    def __init__(self, students: Sequence[Student], parts: PartIndex) -> None:
        self.matcher = Matcher(students)
        self.parts = parts
        self.problems: list[str] = []
        self.guesses: list[str] = []

    def identify(self, claims: Sequence[tuple[str, Match]], source: str) -> Student | None:
        """Choose among (text, match), most trusted first, and report what is unknown or in conflict."""
        for position, (text, match) in enumerate(claims):
            student = match.student
            if not student or not self._fits_earlier(student, claims[:position]):
                continue
            for other_text, other in claims[position + 1 :]:
                if other.student and other.student != student:
                    self.problems.append(
                        f"{source}: {quoted(text)} and {quoted(other_text)} are different students; "
                        f"the answers count for {quoted(student.id)}. Check whose they are."
                    )
                    break
            if all(other.guess for _, other in claims if other.student == student):
                self.guesses.append(f"{quoted(text)} as {quoted(student.id)}")
            return student
        self.problems.append(f"{source}: {self._why_unknown(claims)}")
        return None

    @staticmethod
    def _fits_earlier(student: Student, claims: Sequence[tuple[str, Match]]) -> bool:
        return all(student in match.candidates for _, match in claims if match.ambiguous)

    def _why_unknown(self, claims: Sequence[tuple[str, Match]]) -> str:
        if not claims:
            return "these answers name no student, so they were not marked. Add the student's id."
        for text, match in claims:
            if match.ambiguous:
                ids = " or ".join(quoted(student.id) for student in match.candidates[:5])
                return f"{quoted(text)} could be {ids}, so these answers were not marked. Give the exact id."
        names = " / ".join(quoted(text) for text, _ in claims)
        return f"{names} is not on the roster, so these answers were not marked." + self.matcher.suggest(
            claims[0][0]
        )


Layout = Callable[[Table, Intake], list[Entry] | None]
"""Reads one kind of table, or returns None for a table of another kind."""


def first_named(claims: Sequence[tuple[str, Match]]) -> Student | None:
    """Whose a blank row or form is. Nothing can be lost with it, so no doubt is reported."""
    return next((match.student for _, match in claims if match.student), None)
