"""One variant with its solution, without writing a folder."""

import secrets
from pathlib import Path

from grader.course.documents import Documents
from grader.course.people.roster import Student
from grader.course.record import Enrolled, Record
from grader.exercise.loading import Source, load_problem_set
from grader.generate.variants import Generator
from grader.render.text import Texts


def preview(
    exercise: Source,
    *,
    seed: str | None = None,
    student: str = "preview",
    html: bool = False,
    templates: Path | str | None = None,
) -> str:
    """A variant and its worked solution, as text or as a page. Without a `seed`, a new one each time."""
    problem_set = load_problem_set([exercise], Path(templates) if templates else None)
    record = Record(
        seed=seed or secrets.token_hex(16),
        title=problem_set.title,
        templates=problem_set.templates.overrides,
        exercises=problem_set.exercises,
    )
    documents = Documents(record)
    with problem_set.locating_faults():
        variants = tuple(
            Generator(blueprint).variants(record.seed, [student])[0] for blueprint in documents.blueprints
        )
    (pack,) = documents.packs([Enrolled(Student(student), "", variants)])
    if html:
        return documents.solution(pack)
    return (
        Texts(documents.templates)
        .render("solution.txt.j2", problems=pack.problems, solutions=pack.solutions)
        .rstrip()
    )
