"""A Gradescope autograder: this package, what was issued, and the two scripts that Gradescope calls."""

from collections.abc import Iterator
from importlib.metadata import requires
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import structs

from grader.course.record import Enrolled, Record
from grader.errors import GraderError
from grader.exercise.templates import BUILT_IN, SUFFIXES, Templates, render
from grader.export.archive import Archive
from grader.export.autograder import ASSIGNMENT, Assignment
from grader.export.targets import Exported, Options

SCRIPTS = ("setup.sh", "run_autograder")


def write(record: Record, file: BinaryIO, options: Options) -> Exported:
    if options.attempts is not None and options.attempts < 1:
        raise GraderError(f"The number of attempts must be at least 1, not {options.attempts}.")
    environment = Templates(record.templates).environment(keep_trailing_newline=True)
    # The seed would let a reader of the zip make the variants of other assignments that share it.
    issued = structs.replace(record, seed="", students=tuple(map(_for_matching, record.students)))
    with Archive(file) as archive:
        for name in SCRIPTS:
            archive.add(name, render(environment, f"gradescope/{name}.j2", {}), executable=True)
        archive.add(ASSIGNMENT, msgspec.json.encode(Assignment(record=issued, attempts=options.attempts)))
        archive.add("requirements.txt", "".join(f"{line}\n" for line in _requirements()))
        for name, path in _package_files():
            archive.add(f"package/grader/{name}", path.read_bytes())
    return Exported(_steps(record, options.attempts), _notes(record, options.attempts))


def _for_matching(enrolled: Enrolled) -> Enrolled:
    return structs.replace(
        enrolled, folder="", student=structs.replace(enrolled.student, name="", columns=())
    )


def _requirements() -> list[str]:
    """Not pinned to the versions here, which may need a newer Python than the image can get."""
    return [line for line in requires("regression-grader") or () if "extra ==" not in line]


def _package_files() -> Iterator[tuple[str, Path]]:
    """The code and the templates. In a checkout they are two folders, and in a wheel one holds the other."""
    code = Path(str(files("grader")))
    for prefix, folder, suffixes in (("", code, (".py",)), ("templates/", BUILT_IN, (".py", *SUFFIXES))):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.suffix in suffixes and not name.startswith(("templates/", "exercises/", "web/")):
                yield prefix + name, path


def _steps(record: Record, attempts: int | None) -> tuple[str, ...]:
    shown = "worked solutions" if attempts else "marks and worked solutions"
    return (
        f"In Gradescope, create a Programming Assignment with {record.max_points:g} autograder points.",
        "Under Configure Autograder, upload this zip and choose Update Autograder.",
        "To try it, give Test Autograder a student's answers.txt with some answers filled in.",
        "Hand each student their own folder from students/. They upload answers.txt.",
        f"After the deadline, choose Publish Grades, which shows the {shown}.",
    )


def _notes(record: Record, attempts: int | None) -> tuple[str, ...]:
    notes = [
        f"Students see marks and hints at once for {attempts} submission{'s' * (attempts > 1)}; "
        "later ones are not marked."
        if attempts
        else "Until you publish, students see only how each answer was read. --attempts shows marks at once.",
        "The zip holds every student's answers. Give it only to Gradescope.",
    ]
    if without := [each.student.id for each in record.students if not each.student.email]:
        notes.append(
            f"The roster has no email address for {len(without)} of {len(record.students)} students. "
            f"Give each their id (such as {without[0]}) as their SID in Gradescope's roster."
        )
    return tuple(notes)
