"""What a student handed in. It is stored as it is."""

from datetime import datetime

import msgspec

from grader.course.people.roster import Student


class Submission(msgspec.Struct, frozen=True, omit_defaults=True):
    """One student's answers as typed: every part, keyed "exercise.part", with "" for a blank."""

    student: str
    answers: dict[str, str]
    source: str
    timestamp: datetime | None = None
    """Absent where the file has none, or does not show whether day or month comes first."""
    variants: dict[str, str] = {}
    """From an LMS quiz: the code of the variant drawn for each exercise."""
    person: Student | None = None
    """From an LMS quiz, whose students need not be on the roster."""
