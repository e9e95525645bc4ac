"""Takes people who were added by mistake off the class list. Nothing is deleted."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import structs

from grader.course.folder import RECORD, Folder
from grader.course.lookup import described, find_student
from grader.course.people.roster import Student
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat
from grader.course.result_files import rewrite_results
from grader.errors import GraderError


def remove(
    folder: Path | str, students: str | Iterable[str], *, undo: bool = False, progress: Progress = silent
) -> list[Student]:
    """Leave these students out of the results and handouts, or with `undo` put them back.

    One who has handed in work or has an override is refused. One who hands in work later is marked as usual.
    """
    with Folder.open(folder) as opened:
        record, received, decisions = opened.record(), opened.submissions().received, opened.decisions()
        everyone = as_sat(structs.replace(record, removed=()), received)
        names = [students] if isinstance(students, str) else students
        named = {each.id: each for each in (find_student(everyone, name).student for name in names)}
        with_work = {each.student for each in received} | set(decisions.standing)
        for student in named.values():
            if undo and student.id not in record.removed:
                raise GraderError(f"{described(student)} has not been removed.")
            if not undo and student.id in with_work:
                raise GraderError(
                    f"{described(student)} has answers or an override, and so cannot be removed."
                )
        removed = set(record.removed) - set(named) if undo else {*record.removed, *named}
        record = structs.replace(record, removed=tuple(sorted(removed)))
        if not as_sat(record, received).students:
            raise GraderError("That would leave nobody. To start again, build into a new folder.")
        with opened.change() as change:
            change.store(RECORD, record)
            if opened.is_graded():
                rewrite_results(opened, change, record, decisions, progress)
    return list(named.values())
