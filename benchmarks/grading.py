"""Times `grade` as a whole process, and measures how often copy detection is right."""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import timing
from timing import Timing, report

from grader.audit import simulated_answers
from grader.course.folder import RECORD, Folder
from grader.course.people.roster import Student
from grader.course.record import Enrolled, Record
from grader.course.report.copying import resemblances
from grader.course.results import mark_class
from grader.course.submission import Submission
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import BANK, load_exercise
from grader.generate.variants import Generator
from grader.tables import csv_text

TWO_MORE_PARTS = "  - ask: se_b1\n  - ask: r2\n"
# The chance of a slip in each answer. With the second, over a third of the answers are not correct.
ORDINARY, A_THIRD = 0.12, 0.25
COPYING = (
    ("birth-weight", 300),
    ("birth-weight", 2000),
    ("child-growth", 2000),
    ("blood-pressure-trial", 300),
    ("income-and-lifespan", 300),
    ("sleep-and-reaction", 300),
)
CLASSES, COPIES_IN_A_CLASS = 20, 20


def issued(source: str | Path, count: int) -> Record:
    """A record without its sheets, which `grade` never reads."""
    exercise, ids = load_exercise(source), [f"s{number}" for number in range(count)]
    variants = Generator(Blueprint(exercise)).variants("benchmark", ids)
    students = tuple(Enrolled(Student(each), each, (own,)) for each, own in zip(ids, variants, strict=True))
    return Record(seed="benchmark", title=exercise.title, exercises=(exercise,), students=students)


def answers_of(record: Record, seed: int, mistaken: float) -> list[dict[str, str]]:
    variants = [each.variants[0] for each in record.students]
    return simulated_answers(record.blueprints()[0], variants, seed, mistaken=mistaken)


def prepare(source: str, count: int, mistaken: float, out: Path) -> None:
    record = issued(source, count)
    with Folder.open(out, create=True) as folder, folder.change() as change:
        change.store(RECORD, record)
    answers = answers_of(record, 0, mistaken)
    answers[::100] = answers[1::100]  # copy detection has something to weigh
    parts = [part for _, part in record.parts]
    rows = (
        [each.student.id, *map(own.get, parts)] for each, own in zip(record.students, answers, strict=True)
    )
    (out / "answers.csv").write_text(csv_text(["student", *parts], rows), encoding="utf-8")


def graded(source: str | Path, count: int, mistaken: float, *options: str, runs: int = 3) -> Timing:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        # A child's peak memory starts at its parent's, so the class is made in a process of its own.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, str(source), count, mistaken, out).result()
        return timing.grader("grade", out, out / "answers.csv", *options, removing=out / "results", runs=runs)


def speed() -> None:
    report("grade 300, with feedback and report", graded("birth-weight", 300, ORDINARY, runs=5), 2)
    with tempfile.TemporaryDirectory() as scratch:
        six = Path(scratch, "six-parts.yaml")
        six.write_text(
            (BANK / "birth-weight.yaml").read_text(encoding="utf-8") + TWO_MORE_PARTS, encoding="utf-8"
        )
        report(
            "grade 10,000 × 6, a third wrong, --no-feedback", graded(six, 10_000, A_THIRD, "--no-feedback"), 5
        )
        small, large = (graded(six, count, A_THIRD, "--no-feedback", runs=1) for count in (3000, 30_000))
    report("the same for 3,000", small)
    report("the same for 30,000", large)
    print(
        f"  ten times the class: {large.cpu_seconds / small.cpu_seconds:.1f} times the CPU time and "
        f"{large.megabytes / small.megabytes:.1f} times the memory; target at most 10"
    )


def flags(record: Record, answers: list[dict[str, str]]) -> set[tuple[str, str]]:
    name = record.exercises[0].name
    received = [
        Submission(each.student.id, {f"{name}.{part}": text for part, text in own.items()}, "")
        for each, own in zip(record.students, answers, strict=True)
    ]
    return {(each.student.id, each.other.id) for each in resemblances(record, mark_class(record, received))}


def copying() -> None:
    for name, count in COPYING:
        record, false, found, mistaken = issued(name, count), 0, 0, 0
        for seed in range(CLASSES):
            answers = answers_of(record, seed, (ORDINARY, A_THIRD)[seed % 2])
            false += len(flags(record, answers))
            chosen = random.Random(seed).sample(range(count), 2 * COPIES_IN_A_CLASS)
            copies = dict(zip(chosen[::2], chosen[1::2], strict=True))
            flagged = flags(record, [answers[copies.get(row, row)] for row in range(count)])
            planted = {(f"s{copier}", f"s{source}") for copier, source in copies.items()}
            found, mistaken = found + len(flagged & planted), mistaken + len(flagged - planted)
        total = CLASSES * COPIES_IN_A_CLASS
        print(
            f"{name}, {CLASSES} classes of {count:,}: {false} flags where nobody copied (target 0); "
            f"{found} of {total} whole copies found, {found / total:.1%} (target 95%), "
            f"with {mistaken} other flags"
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "copying"):
        {"speed": speed, "copying": copying}[part]()
