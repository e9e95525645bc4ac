"""Automatic marks from the last `grade` or `regrade`, so that later commands need not mark the class again.

Each student's are filed under a digest of all that they depend on, this program included. So they are
either found and current, or not found. Deleting the file costs only time.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import scipy
from msgspec import DecodeError, msgpack, structs

import grader
from grader.course.decisions import Decisions
from grader.course.folder import Change, Folder
from grader.course.progress import Progress
from grader.course.record import Enrolled, Record
from grader.course.results import Result, decided, mark_class, newest
from grader.course.submission import Submission
from grader.exercise.templates import BUILT_IN
from grader.marking.marks import Mark

MARKS = ".marks"

_SOURCES = (
    *Path(grader.__file__).parent.rglob("*.py"),
    *BUILT_IN.rglob("*.yaml"),
    *BUILT_IN.rglob("*.md.j2"),
)
# Read on import, as the files may be upgraded under a program that is running.
_PROGRAM = (
    sys.version,
    np.__version__,
    scipy.__version__,
    sha256(b"".join(map(Path.read_bytes, sorted(_SOURCES)))).digest(),
)
# A reason may be Markdown, which is a subclass of str.
_encode = msgpack.Encoder(enc_hook=str).encode


def _digests(record: Record) -> Callable[[Enrolled, Submission], bytes]:
    rules = sha256(_encode((_PROGRAM, record.without_class()))).digest()
    return lambda enrolled, submission: sha256(
        _encode((rules, enrolled.variants, submission.answers))
    ).digest()


def remember(change: Change, record: Record, results: Iterable[Result]) -> None:
    digest = _digests(record)
    marks = {
        digest(each.enrolled, each.submission): each.by_exercise for each in results if not each.adjusted
    }
    change.write(MARKS, _encode(marks))


def current_results(
    folder: Folder, record: Record, received: Sequence[Submission], decisions: Decisions, progress: Progress
) -> list[Result]:
    """What `mark_class` gives, marking only those whose marks are not remembered."""
    try:
        known = msgpack.decode((folder.path / MARKS).read_bytes(), type=dict[bytes, tuple[list[Mark], ...]])
    except (FileNotFoundError, DecodeError):
        known = {}
    digest, counting = _digests(record), newest(received)
    results = {
        each.student.id: decided(Result(each, submission, marks), decisions)
        for each in record.students
        if (submission := counting.get(each.student.id)) and (marks := known.get(digest(each, submission)))
    }
    others = structs.replace(
        record, students=tuple(e for e in record.students if e.student.id not in results)
    )
    results |= {each.student.id: each for each in mark_class(others, received, decisions, progress)}
    return [results[each.student.id] for each in record.students if each.student.id in results]
