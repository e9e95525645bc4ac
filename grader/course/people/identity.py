"""Which student is meant by an id, email or name as somebody typed or exported it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import msgspec

from grader.course.people.roster import Student
from grader.errors import suggestion
from grader.tables import fold

# A suggestion scans the whole class, so only the first few unknown students get one.
_MAX_SUGGESTIONS = 10

_Index = dict[str, list[Student]]


class Match(msgspec.Struct, frozen=True):
    """The students who fit: none if unknown, several if ambiguous. A `guess` rests on a name."""

    candidates: Sequence[Student] = ()
    guess: bool = False

    @property
    def student(self) -> Student | None:
        return self.candidates[0] if len(self.candidates) == 1 else None

    @property
    def ambiguous(self) -> bool:
        return len(self.candidates) > 1


def _as_number(text: str) -> str:
    """An id as a spreadsheet leaves it: no leading zeros, and no ".0"."""
    number = re.fullmatch(r"[#']?(\d+)(?:[.,]0)?", fold(text))
    return (number[1].lstrip("0") or "0") if number else ""


def _words(name: str) -> list[str]:
    plain = (c for c in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", "".join(plain)))


def name_key(name: str) -> str:
    """A name without its order, accents, case or punctuation."""
    return " ".join(sorted(_words(name)))


def _run_together(name: str) -> list[str]:
    """Each way in which Canvas might write the name in a file name: family name first, no spaces."""
    words = _words(name)[:8]
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def _identifiers(student: Student) -> tuple[str, ...]:
    return student.id, student.email, student.number, student.username


def _public_identifiers(student: Student) -> tuple[str, ...]:
    """Without an LMS's internal number, which may equal somebody else's student number."""
    return _identifiers(student)[student.id in (student.lms_id, student.name) :]


class Matcher:
    """Constant-time look-ups in one class. Each index is built when it is first needed."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_id = {student.id: student for student in students}
        self._suggestions_left = _MAX_SUGGESTIONS

    def _index(self, keys: Callable[[Student], Iterable[str]]) -> _Index:
        index = defaultdict(list)
        for student in self._by_id.values():
            for key in set(keys(student)) - {""}:
                index[key].append(student)
        return dict(index)

    @cached_property
    def _folded(self) -> _Index:
        return self._index(lambda student: map(fold, _identifiers(student)))

    @cached_property
    def _numeric(self) -> _Index:
        return self._index(lambda student: map(_as_number, _identifiers(student)))

    @cached_property
    def _public(self) -> _Index:
        return self._index(lambda student: map(fold, _public_identifiers(student)))

    @cached_property
    def _public_numeric(self) -> _Index:
        return self._index(lambda student: map(_as_number, _public_identifiers(student)))

    @cached_property
    def _by_number(self) -> _Index:
        return self._index(lambda student: [student.number])

    @cached_property
    def _by_lms_id(self) -> _Index:
        return self._index(lambda student: [student.lms_id and f"{student.lms}:{student.lms_id}"])

    @cached_property
    def _by_mailbox(self) -> _Index:
        return self._index(lambda student: [fold(student.email).partition("@")[0]])

    @cached_property
    def _by_name(self) -> _Index:
        return self._index(lambda student: [name_key(student.name)])

    @cached_property
    def _by_run_together(self) -> _Index:
        return self._index(lambda student: _run_together(student.name))

    def find(self, text: str) -> Match:
        """By identifier, and failing that by the first half of an email address, or by name."""
        match = self.find_identifier(text)
        if match.candidates:
            return match
        mailbox, at, _ = fold(text).partition("@")
        if at:
            # Canvas and Blackboard export no addresses, but a login is usually an address's first half.
            return Match([s for s in self._folded.get(mailbox, ()) if not s.email], guess=True)
        return Match(self._by_mailbox.get(mailbox) or self.find_name(text).candidates, guess=True)

    def find_identifier(self, text: str) -> Match:
        """The exact id; else any identifier in any case; else one whose leading zeros were lost."""
        if student := self._by_id.get(text) or self._by_id.get(text.strip()):
            return Match((student,))
        folded = fold(text)
        return Match(
            self._folded.get(folded)
            or self._folded.get(folded.strip("#'<>"))
            or self._numeric.get(_as_number(text), ())
        )

    def find_number(self, text: str) -> Match:
        """As `find`, for text that is said to be a student number."""
        holders = self._by_number.get(text.strip())
        return Match(holders) if holders else self.find(text)

    def find_name(self, name: str) -> Match:
        """By the whole name, in any order."""
        found = self._by_name.get(name_key(name)) or self._by_run_together.get("".join(_words(name)), [])
        return Match(found, guess=True)

    def find_lms_id(self, lms: str, lms_id: str) -> Match:
        """By the LMS's internal number, which only a roster from that LMS knows."""
        return Match(self._by_lms_id.get(f"{lms}:{lms_id}", ()))

    def find_same(self, other: Student) -> Match:
        """The student whom a row of another roster or export describes."""
        if (match := self.find_lms_id(other.lms, other.lms_id)).student:
            return match
        if (same := self._by_id.get(other.id)) and same.lms == other.lms:
            return Match((same,))
        matches = [
            Match(found)
            for text in _public_identifiers(other)
            if (found := self._public.get(fold(text)) or self._public_numeric.get(_as_number(text)))
        ]
        unique = {match.student.id: match.student for match in matches if match.student}
        if matches:
            return Match(list(unique.values())) if unique else matches[0]
        match = self.find_name(other.name)
        if (namesake := match.student) and (
            (namesake.email and other.email) or (namesake.number and other.number)
        ):
            return Match()
        return match

    def suggest(self, text: str) -> str:
        """A sentence offering the closest identifier, with a space before it, or nothing."""
        self._suggestions_left -= 1
        if self._suggestions_left < 0:
            return ""
        known = (s.email if "@" in text else s.id for s in self._by_id.values())
        return suggestion(text, filter(None, known), cutoff=0.75)


def pair_up(students: Iterable[Student], export: Iterable[Student]) -> dict[str, Student]:
    """Each student's row in an export, by student id. One whom two rows fit equally well has none."""
    matcher = Matcher(students)
    rows: dict[str, dict[bool, list[Student]]] = defaultdict(lambda: defaultdict(list))
    for row in export:
        match = matcher.find_same(row)
        if match.student:
            rows[match.student.id][match.guess].append(row)
    best = {student: found[False] or found[True] for student, found in rows.items()}
    return {student: found[0] for student, found in best.items() if len(found) == 1}
