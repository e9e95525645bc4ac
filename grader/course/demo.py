"""The whole job on a made-up class."""

import random
from pathlib import Path

from faker import Faker

from grader.audit import simulated_answers
from grader.course.answers.forms import part_labels
from grader.course.building import Built, build
from grader.course.grading import Graded, grade
from grader.course.progress import Progress, silent
from grader.errors import GraderError
from grader.tables import csv_text

EXERCISES = ("birth-weight", "child-growth")
CLASS_SIZE = 60
ABSENT = 2
# Some students slip far more often than others.
SLIP_RATES = (0.04, 0.14, 0.4)
SEED = "demo"
ROSTER, ANSWERS = "made-up-roster.csv", "made-up-answers.csv"


def demo(folder: Path | str = "demo", *, progress: Progress = silent) -> tuple[Built, Graded]:
    """Make up a roster, build its homework, simulate its answers and mark them, all inside `folder`."""
    folder = Path(folder)
    if folder.exists() and not (folder / ROSTER).exists() and any(folder.iterdir()):
        raise GraderError(f"{folder}: is not empty, and is not an earlier demo. Name a new folder.")
    faker = Faker("en_GB")
    faker.seed_instance(SEED)
    ids = [f"s{number:03d}" for number in range(1, CLASS_SIZE + 1)]
    people = (
        [student, f"{faker.first_name()} {faker.last_name()}", f"{student}@example.org"] for student in ids
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ROSTER).write_bytes(csv_text(["id", "name", "email"], people).encode())
    is_issued = (folder / "instructor").exists()
    built = build(
        () if is_issued else EXERCISES, out=folder, roster=folder / ROSTER, seed=SEED, progress=progress
    )

    record = built.record
    present = random.Random(SEED).sample(record.students, CLASS_SIZE - ABSENT)
    size = -(-len(present) // len(SLIP_RATES))
    answers = [
        [
            typed
            for group, rate in enumerate(SLIP_RATES)
            for typed in simulated_answers(
                blueprint,
                [each.variants[place] for each in present[group * size : (group + 1) * size]],
                f"{SEED} {group}",
                mistaken=rate,
            )
        ]
        for place, blueprint in enumerate(record.blueprints())
    ]
    for typed in answers:
        typed[-1] = typed[0]  # one student hands in a friend's answers, for the report to find
    rows = (
        [
            each.student.id,
            *(
                typed.get(part.id, "")
                for exercise, typed in zip(record.exercises, own, strict=True)
                for part in exercise.parts
            ),
        ]
        for each, *own in zip(present, *answers, strict=True)
    )
    (folder / ANSWERS).write_bytes(csv_text(["student", *part_labels(record.parts)], rows).encode())
    return built, grade(folder, folder / ANSWERS, progress=progress)
