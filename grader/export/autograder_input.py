"""What Gradescope gives an autograder: who submitted, their earlier submissions, and their files."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from grader.course.answers.collecting import form_text
from grader.course.answers.folders import FORM_SUFFIXES, Unpacker, Upload
from grader.course.answers.forms import Form, Parts, parse_form
from grader.course.answers.tables import is_blank
from grader.course.people.identity import Matcher
from grader.course.people.roster import Student
from grader.errors import GraderError

FORM_NAME = "answers.txt"
MOST_FILES_READ = 100
# The key, in our results' `extra_data`, for how many submissions so far have cost no attempt.
UNMARKED = "unmarked_submissions"


class User(Struct, frozen=True):
    email: str | None = None
    sid: str | int | None = None

    def among(self, matcher: Matcher) -> Student | None:
        """Never by name, which students can change for themselves."""
        email, sid = self.email or "", str(self.sid or "")
        return (
            matcher.find_identifier(email).student
            or matcher.find_same(Student("", number=sid)).student
            or matcher.find(email).student
        )


class Earlier(Struct, frozen=True):
    submission_time: datetime | None = None
    score: float | None = None
    autograder_error: bool | None = None
    results: dict[str, Any] | None = None  # Gradescope gives them for the latest only

    @property
    def unmarked(self) -> int:
        return int(((self.results or {}).get("extra_data") or {}).get(UNMARKED, 0))


class Metadata(Struct, frozen=True):
    created_at: datetime | None = None
    users: tuple[User, ...] | None = None
    previous_submissions: tuple[Earlier, ...] | None = None

    @property
    def earlier(self) -> list[Earlier]:
        """Those that ran to the end, oldest first. A regrade must not count what came afterwards."""
        ran = [each for each in self.previous_submissions or () if not each.autograder_error]
        timed = [(each.submission_time.timestamp(), each) for each in ran if each.submission_time]
        if len(timed) < len(ran) or not self.created_at:
            return ran
        now = self.created_at.timestamp()
        return [each for time, each in sorted(timed, key=lambda pair: pair[0]) if time <= now]


class HandedIn(NamedTuple):
    forms: dict[str, Form]
    """The filled-in forms that differ, by file name. Only one can be marked."""
    files: Sequence[str]
    problems: Sequence[str]


def handed_in(folder: Path, parts: Parts) -> HandedIn:
    """Looks in folders and zips too. A file with the form's own name is preferred to any other."""
    problems: list[str] = []
    forms: dict[str, Form] = {}

    def inside(text: str) -> str:
        return text.removeprefix(str(folder)).lstrip("/\\")

    with ExitStack() as stack:
        listed = Unpacker(stack, problems.append).folder(folder) if folder.is_dir() else ()
        # A repository can hold a link to the assignment's own files, whose lines we would echo.
        uploads = [each for each in listed if Path(each.source).resolve().is_relative_to(folder.resolve())]
        named = [each for each in uploads if each.path[-1].lower() == FORM_NAME]
        for candidates in (named, [each for each in uploads if _may_be_form(each) and each not in named]):
            for upload in () if forms else candidates[:MOST_FILES_READ]:
                try:
                    form = parse_form(form_text(upload), parts)
                except GraderError as error:
                    problems.append(str(error))
                    continue
                if not is_blank(form.answers) and all(
                    form.answers != seen.answers for seen in forms.values()
                ):
                    forms[inside(upload.source)] = form
    return HandedIn(forms, [inside(each.source) for each in uploads], list(map(inside, problems)))


def _may_be_form(upload: Upload) -> bool:
    """A script is not one, though its `b1 = ...` lines would pass for answers."""
    return upload.suffix in (*FORM_SUFFIXES, ".rtf", ".docx", ".csv") or FORM_NAME in upload.path[-1].lower()
