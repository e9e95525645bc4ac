"""What an LMS adds to a handed-in file: who sent it and when, and the page around any typed text."""

import html
import re
from datetime import datetime

import msgspec

from grader.course.answers.folders import Upload
from grader.course.answers.times import read_time
from grader.course.people.identity import Match, Matcher, name_key
from grader.tables import decode

_MOODLE = re.compile(r"([^_]*)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"([^\W\d_][^_]*)(?:_late)?_(\d+)_(?:\d+_|text\.html)", re.IGNORECASE)
_BRIGHTSPACE = re.compile(r"\d+-\d+ - (.+?) - (.+?)(?: - |$)")
_BLACKBOARD = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})")
_GRADESCOPE_FIELD = re.compile(r"  (?:- |  |):(name|sid|email|created_at): *(.*)")


class Sender(msgspec.Struct, frozen=True):
    """Who an LMS says handed a file in, and when."""

    text: str
    match: Match
    time: datetime | None = None


def is_receipt(upload: Upload, text: str) -> bool:
    """Whether a file is Blackboard's note on an attempt, which holds any text typed into its box."""
    return "Date Submitted:" in text and bool(_BLACKBOARD.match(upload.path[-1]))


class Senders:
    """Reads the names that Moodle, Canvas, Brightspace, Blackboard and Gradescope give to submissions."""

    def __init__(self, uploads: list[Upload], matcher: Matcher) -> None:
        self._matcher = matcher
        self._gradescope: dict[str, dict[str, str]] = {}
        for upload in uploads:
            if upload.path[-1] == "submission_metadata.yml":
                self._read_gradescope(decode(upload.read(), upload.source))

    def _read_gradescope(self, text: str) -> None:
        """Each submission's time and first submitter. By line, as a YAML parser reads id 0017 as 15."""
        fields: dict[str, str] = {}
        submitters = 0
        for line in text.splitlines():
            if line[:1].isalnum():
                fields, submitters = self._gradescope.setdefault(line.rstrip(": "), {}), 0
            elif field := _GRADESCOPE_FIELD.match(line):
                submitters += line.startswith("  - ")
                if submitters <= 1 or field[1] == "created_at":
                    fields.setdefault(field[1], field[2].strip("'\" "))

    def of(self, upload: Upload) -> Sender | None:
        """From the outermost name that an LMS gave, as students choose the ones inside it."""
        return next(filter(None, map(self._named, upload.path)), None)

    def _named(self, name: str) -> Sender | None:
        matcher = self._matcher
        if fields := self._gradescope.get(name):
            texts = [fields[field] for field in ("email", "sid", "name") if fields.get(field)] or [name]
            text = next((text for text in texts if matcher.find(text).student), texts[0])
            return Sender(text, matcher.find(text), read_time(fields.get("created_at", "")))
        if found := _MOODLE.match(name):
            match = matcher.find_lms_id("moodle", found[2])
            # A group's folder carries the group's number, which may equal a participant's.
            if match.student and name_key(found[1]) in (name_key(match.student.name), "participant"):
                return Sender(found[1], match)
            return Sender(found[1], matcher.find_name(found[1]))
        if found := _BLACKBOARD.match(name):
            # Both the title and the username after it may hold underscores.
            words = found[1].split("_")[-8:]
            matches = (matcher.find_identifier("_".join(words[start:])) for start in range(len(words)))
            match = next((match for match in matches if match.candidates), None) or matcher.find(words[-1])
            return Sender(words[-1], match, read_time(found[2]))
        if found := _BRIGHTSPACE.match(name):
            return Sender(found[1], matcher.find(found[1]), read_time(found[2]))
        if found := _CANVAS.match(name):
            match = matcher.find_lms_id("canvas", found[2])
            return Sender(found[1], match if match.student else matcher.find_name(found[1]))
        return None


def without_markup(page: str) -> str:
    body = re.split(r"<body[^<>]*>", page, maxsplit=1)[-1]
    broken = re.sub(r"(?:<br ?/?>|</(?:p|div|li|h\d|pre|tr)>)\s*?\n?", "\n", body)
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", broken)).replace("\xa0", " ")
