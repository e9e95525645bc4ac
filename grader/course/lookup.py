"""Finds the student or the parts that an instructor names."""

from grader.course.answers.forms import PartIndex
from grader.course.people.identity import Matcher, name_key
from grader.course.people.roster import Student
from grader.course.record import Enrolled, Record
from grader.errors import GraderError, did_you_mean
from grader.tables import printable, quoted

MOST_OFFERED = 8


def described(student: Student) -> str:
    return printable(f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id)


def find_student(record: Record, text: str) -> Enrolled:
    """By id, email, student number, username or whole name. Part of a name is offered, never assumed."""
    students = [each.student for each in record.students]
    matcher = Matcher(students)
    match = matcher.find(text)
    if match.student:
        return record.students[students.index(match.student)]
    words = set(name_key(text).split())
    near = match.candidates or [
        each for each in students if words and words <= set(name_key(each.name).split())
    ]
    offered = " or ".join(described(each) for each in near[:MOST_OFFERED])
    if match.ambiguous:
        raise GraderError(f"{quoted(text)} fits {len(near)} students. Give the id of one: {offered}.")
    advice = f" Did you mean {offered}?" if near else matcher.suggest(text)
    raise GraderError(f"{quoted(text)} is not in this class. Give an id, an email or a whole name.{advice}")


def find_part(record: Record, label: str) -> str:
    """The `exercise.part` that a label names."""
    index = PartIndex(record.parts)
    keys = index.named(label)
    if len(keys) > 1:
        raise GraderError(f"{quoted(label)} could be {' or '.join(keys)}. Use the full name.")
    if not keys:
        raise GraderError(f"{quoted(label)} is not a part. {did_you_mean(label, index.labels.values())}")
    return keys[0]


def find_parts(record: Record, label: str) -> list[str]:
    """One part, or all the parts of an exercise."""
    whole = [f"{exercise}.{part}" for exercise, part in record.parts if exercise == label]
    return whole if whole and not PartIndex(record.parts).named(label) else [find_part(record, label)]
