"""The answer form: how parts are labelled, the blank that is handed out, and reading it back."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import msgspec

from grader.course.people.roster import Student, heading_kind
from grader.errors import suggestion
from grader.tables import fold, quoted

Parts = Sequence[tuple[str, str]]
"""(exercise name, part id) in sheet order."""

_MAX_PROBLEMS = 10

_NUMBERING = re.compile(
    r"(?:(?:q|question|part) ?\d+[a-z]?[.):]?|\(?(?:\d+[a-z]?|[a-z])[.):]|[-*•])\s+", re.I
)
_TITLE_END = re.compile(r"[:：=,?\n]|\s[(\[]|\s[-–—]\s|[.)]\s")
# A remark in brackets may follow the label, as in "prediction (x = 41): 3.9".
_LABELLED = re.compile(r"([^:：=(]{1,200}(?:\([^:：]{0,200}\) *)?)[:：](.*)", re.DOTALL)
_COLONLESS = re.compile(r"\s*([\w.-]+)(?:\s*=|\s)(.*)", re.DOTALL)
_R_NUMBERS = re.compile(r"\[\d+\]|\d\.\d|^\s*#[#>]\s*-?\d[\s\d-]*$")
# Words that start a line within one answer, as in an interval typed over two lines.
_PIECES = {"lower", "upper", "intercept", "slope", "answer"}


class Form(msgspec.Struct, frozen=True):
    """A form as filled in. `answers` has every part, keyed "exercise.part"; `problems` are (line, text)."""

    student: str
    answers: dict[str, str]
    problems: tuple[tuple[int, str], ...]
    has_labels: bool


def part_labels(parts: Parts) -> list[str]:
    """The shortest label that names each part: its id, or `exercise.part` where that is not unique."""
    uses = Counter([*(fold(part) for _, part in parts), "student"])
    return [part if uses[fold(part)] == 1 else f"{exercise}.{part}" for exercise, part in parts]


def _loosely(label: str) -> str:
    """R turns birth-weight.b1 into birth.weight.b1, and people write se b1 for se_b1."""
    return re.sub(r"[\s._*`-]+", " ", fold(label)).strip()


class PartIndex:
    """Finds the parts that a label may mean. A look-up gives their keys: none, one, or several."""

    def __init__(self, parts: Parts) -> None:
        self.keys = [f"{exercise}.{part}" for exercise, part in parts]
        self.labels = dict(zip(self.keys, part_labels(parts), strict=True))
        self._spellings = [
            (spell, defaultdict[str, list[str]](list)) for spell in (str.strip, fold, _loosely)
        ]
        for key, (_, part) in zip(self.keys, parts, strict=True):
            for spell, index in self._spellings:
                index[spell(key)].append(key)
                if fold(part) != "student":
                    index[spell(part)].append(key)
        # A class repeats the same few labels, and the same few slips.
        self.in_title = lru_cache(maxsize=1024)(self._in_title)
        self.complaint = lru_cache(maxsize=1024)(self._complaint)

    def named(self, label: str) -> list[str]:
        """The parts with just this label."""
        return next((index[key] for spell, index in self._spellings if (key := spell(label)) in index), [])

    def _in_title(self, title: str) -> list[str]:
        """The parts whose label starts a title, such as "1. b1 (slope)" or "b1: the slope"."""
        title = title.strip()
        numbering = _NUMBERING.match(title)
        texts = (title[numbering.end() :], title) if numbering else (title,)
        starts = (_TITLE_END.split(text, maxsplit=1)[0] for text in texts)
        return self.named(title) or next(filter(None, map(self.named, starts)), [])

    def _complaint(self, label: str) -> str:
        """Why a label that names no single part was not read, and the fix."""
        if keys := self.in_title(label):
            return f"could be {' or '.join(keys)}, so it was not read. Use the full name."
        return f"is not a part, so it was not read.{suggestion(label, self.labels.values())}"


@lru_cache(maxsize=8)
def _part_index(parts: tuple[tuple[str, str], ...]) -> PartIndex:
    return PartIndex(parts)


def blank_form(student: Student | str, labelled_parts: Sequence[tuple[str, str]], title: str) -> str:
    """The answers.txt that a student, or the holder of an id, is given. Parts are (label, description)."""
    lines = [
        _comment(title),
        "# Type each answer after its colon, and hand in this file as plain text.",
        "# Lines that start with # are not read. Leave the student line as it is.",
        f"student: {student if isinstance(student, str) else student.id}",
    ]
    for label, description in labelled_parts:
        lines += ["", _comment(description), f"{label}: "] if description else ["", f"{label}: "]
    return "\n".join(lines) + "\n"


def _comment(text: str) -> str:
    return "# " + " ".join(text.split())


def parse_form(text: str, parts: Parts | PartIndex) -> Form:
    """Read `part: text` lines. Whatever is neither an answer nor a comment is listed as a problem."""
    index = parts if isinstance(parts, PartIndex) else _part_index(tuple(parts))
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    comments = _comment_lines(lines)
    labelled = {
        number: (found[1], found[2])
        for number, line in enumerate(lines, 1)
        if number not in comments and (found := _LABELLED.match(line))
    }
    with_colon = {key for label, _ in labelled.values() for key in index.in_title(label)}
    blocks: list[tuple[int, str, list[str]]] = []
    problems: list[tuple[int, str]] = []
    who: dict[str, str] = {}
    typed: list[str] | None = None  # the answer that a further line would continue
    started = gap = False
    for number, line in enumerate(lines, 1):
        if number in comments or not fold(line):
            if started or (gap and number in comments):
                typed = None
            gap = True
            continue
        gap = False
        label, rest = labelled.get(number, ("", ""))
        keys = index.in_title(label) if label else []
        if not keys and (loose := _COLONLESS.match(line)) and (named := index.named(loose[1])):
            # "b1 = 0.22" is an answer only if no line has "b1:"; otherwise it is another part's working.
            keys, rest = (keys, rest) if with_colon.intersection(named) else (named, loose[2])
        if len(keys) == 1:
            typed, started = [rest], bool(fold(rest))
            blocks.append((number, keys[0], typed))
        elif label and not keys and (kind := heading_kind(label)):
            who[kind] = who.get(kind) or rest.strip()
            typed = None
        elif typed is not None and not keys and _continues(line, label, typed[0]):
            typed.append(line)
            started = True
        else:
            typed = None
            if len(problems) <= _MAX_PROBLEMS:
                why = index.complaint(label) if label else "follows no part's label, so it was not read."
                problems.append((number, f"{quoted(line.strip())} {why}"))
    if len(problems) > _MAX_PROBLEMS:
        problems[-1] = (problems[-1][0], "this and further lines were not read.")

    answers = dict.fromkeys(index.keys, "")
    for number, key, typed in blocks:
        answer = "\n".join(typed).strip(" \t\n")
        if fold(answer):
            if answers[key] not in ("", answer) and len(problems) <= 2 * _MAX_PROBLEMS:
                problems.append((number, repeated(index.labels[key], answers[key], answer)))
            answers[key] = answer
    kinds = ("student", "id", "number", "username", "email", "name")
    return Form(next(filter(None, map(who.get, kinds)), ""), answers, tuple(problems), bool(blocks))


def repeated(label: str, earlier: str, later: str) -> str:
    """The report of two answers to one part."""
    return f"{label} is answered twice; the later {quoted(later)} counts, not {quoted(earlier)}."


def _continues(line: str, label: str, first_line: str) -> bool:
    """Whether a line belongs to the answer above it, rather than to a misspelt label of its own."""
    if not re.fullmatch(r"[^\W\d][\w .()-]*", label):
        return True
    return line[0].isspace() or (fold(label) in _PIECES and not fold(first_line))


def _comment_lines(lines: list[str]) -> set[int]:
    """The lines that start with #, except for pasted R output: a run of ## or #> lines with numbers."""
    comments: set[int] = set()
    for start, group in groupby(enumerate(lines, 1), key=lambda pair: pair[1].lstrip()[:2]):
        if start.startswith("#"):
            run = dict(group)
            if start not in ("##", "#>") or not any(map(_R_NUMBERS.search, run.values())):
                comments.update(run)
    return comments
