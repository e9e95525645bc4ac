"""The class that took an LMS quiz, in which anybody may have drawn any of the folder's variants."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from grader.course.people.folder_names import folder_names
from grader.course.people.roster import Student, is_numbered
from grader.course.record import Enrolled, Record
from grader.course.results import newest
from grader.course.submission import Submission
from grader.exercise.variant import Variant


def by_code(record: Record) -> dict[str, tuple[int, Variant]]:
    """Each variant, with its exercise's place."""
    return {
        each.code: (place, each)
        for enrolled in record.students
        for place, each in enumerate(enrolled.variants)
    }


def guests(record: Record, received: Iterable[Submission]) -> list[Student]:
    """The people who took a quiz and are not on the roster."""
    roster = {each.student.id for each in record.students if not is_numbered(each.student)}
    return list(
        {
            each.student: each.person for each in received if each.person and each.student not in roster
        }.values()
    )


def as_sat(record: Record, received: Sequence[Submission]) -> Record:
    """The record with the class that took the quiz, each with the variants that they drew.

    It is for marking and reporting, and is never stored. Removed students are left out, quiz or no quiz.
    """
    drawn = {each.student: each.variants for each in received if each.variants}
    if not drawn:
        return record.without_removed(received)
    counting = newest(received)
    variants, outsiders = by_code(record), {each.id: each for each in guests(record, received)}
    # A numbered id that has handed nothing in was only a place in the pool of variants.
    kept = [
        each
        for each in record.students
        if each.student.id not in outsiders and (each.student.id in counting or not is_numbered(each.student))
    ]
    folders = folder_names(outsiders, (each.folder for each in kept))
    spare = record.students[0].variants

    def seated(enrolled: Enrolled) -> Enrolled:
        student = enrolled.student.id
        codes = counting[student].variants if student in counting else {}
        # A guest has no sheet, so answers typed in for them belong to their last attempt.
        codes = codes or (drawn[student] if student in outsiders else {})
        own = tuple(
            variants[codes[each.exercise]][1] if each.exercise in codes else each
            for each in enrolled.variants
        )
        return structs.replace(enrolled, variants=own)

    added = (
        Enrolled(student, folder, spare) for student, folder in zip(outsiders.values(), folders, strict=True)
    )
    return structs.replace(record, students=tuple(map(seated, (*kept, *added)))).without_removed(received)
