"""Marks a class again under changed rules, and says who gains and who loses."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from grader.audit import tolerance_warnings
from grader.course import keys
from grader.course.decisions import Decisions, Kept, PastRegrade, TopUp, key_of, now, points_for
from grader.course.folder import DECISIONS, RECORD, Folder
from grader.course.lookup import find_parts
from grader.course.people.roster import Student
from grader.course.progress import Progress, silent
from grader.course.quiz_class import as_sat
from grader.course.record import Record
from grader.course.result_files import write_results
from grader.course.results import Result, decided, mark_automatically
from grader.course.rules import WHAT_CAN_CHANGE, changes_between, revised
from grader.course.submission import Submission
from grader.errors import GraderError
from grader.exercise.loading import ProblemSet, Source, load_problem_set
from grader.exercise.templates import Templates
from grader.generate.variants import Generator
from grader.tables import csv_text

MOVES_FILE = "results/regrade.csv"
NOISE = 1e-7


class Move(NamedTuple):
    """One student's points, out of the old maximum and out of the new."""

    student: Student
    before: float
    after: float
    change: float
    """In percentage points, which is what counts when the maximum changes."""


@dataclass(frozen=True)
class Regraded:
    """A regrade, worked out in full. `record` and `decisions` are what is to be stored."""

    before: Record
    record: Record
    decisions: Decisions
    results: Sequence[Result]
    changes: tuple[str, ...]
    moves: tuple[Move, ...]
    """One for each result."""
    spared: int
    """How many students would have lost something, but for a promise."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def plan_regrade(
    before: Record,
    after: Record,
    received: Sequence[Submission],
    decisions: Decisions,
    *,
    no_lower: bool = False,
    progress: Progress = silent,
) -> Regraded:
    """Compare a class under two records; `rules.revised` makes the second.

    With `no_lower`, each answer keeps at least its share of its part, and each student their percentage.
    What an earlier regrade promised is kept with or without it.
    """
    old, new = (mark_automatically(record, received, decisions, progress) for record in (before, after))
    kept = (
        [each for pair in zip(old, new, strict=True) for each in _floors(*pair, decisions)]
        if no_lower
        else []
    )
    with_floors = structs.replace(decisions, kept=(*decisions.kept, *kept), top_ups=())
    old = [decided(result, decisions) for result in old]
    scale = after.max_points / before.max_points if before.max_points else 0
    top_ups = tuple(
        # Rounding up to a hundredth keeps both the promise and the gradebook tidy.
        TopUp(
            student=was.student.id,
            answers=was.submission.answers,
            points=math.ceil(100 * short - NOISE) / 100,
        )
        for was, result in zip(old, new, strict=True)
        if (no_lower or decisions.top_up(was.student.id, was.submission.answers))
        and (short := was.points * scale - decided(result, with_floors).points) > NOISE
    )
    changes = tuple(changes_between(before, after))
    past = PastRegrade(time=now(), changes=changes, no_lower=no_lower)
    final = structs.replace(with_floors, top_ups=top_ups, regrades=(*decisions.regrades, past))
    results = [decided(result, final) for result in new]
    moves = tuple(
        Move(
            was.student,
            was.points,
            result.points,
            round(_percentage(result, after.max_points) - _percentage(was, before.max_points), 5) + 0.0,
        )
        for was, result in zip(old, results, strict=True)
    )
    spared = {each.student for each in kept} | {each.student for each in top_ups}
    return Regraded(before, after, final, results, changes, moves, len(spared))


def _percentage(result: Result, most: float) -> float:
    return 100 * result.points / most if most else 0.0


def _floors(old: Result, new: Result, decisions: Decisions) -> Iterator[Kept]:
    """Promises for the automatic marks that fall, even under an override, which may yet be removed."""
    student = old.student.id
    for was, mark in zip(old.marks, new.marks, strict=True):
        if was.points and mark.max_points:
            promise = Kept(
                student=student, part=key_of(mark), typed=mark.typed, share=was.points / was.max_points
            )
            earlier = decisions.floor(student, mark)
            if points_for(promise, mark) > (points_for(earlier, mark) if earlier else mark.points) + NOISE:
                yield promise


def regrade(
    folder: Path | str,
    exercises: Source | Iterable[Source] = (),
    *,
    drop: Iterable[str] = (),
    restore: Iterable[str] = (),
    no_lower: bool = False,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Regraded:
    """Take new points, tolerances and credit from edited exercise or problem-set files, and mark again.

    `drop` and `restore` name parts or whole exercises. With `no_lower` no mark goes down, then or when
    `grade` is run later. With `dry_run` nothing is written.
    """
    sources = [exercises] if isinstance(exercises, str | Path) else list(exercises)
    with Folder.open(folder) as opened:
        before, stored = opened.record(), opened.submissions()
        dropping, restoring = (
            [
                key
                for label in ([labels] if isinstance(labels, str) else labels)
                for key in find_parts(before, label)
            ]
            for labels in (drop, restore)
        )
        if not (sources or dropping or restoring):
            raise GraderError(
                "Name the edited exercise or problem-set file, or a part to --drop or --restore."
            )
        edited = load_problem_set(sources, stored=Templates(before.templates)) if sources else None
        after = revised(before, edited.exercises if edited else (), dropping, restoring)
        notes = _not_taken(before, after, edited) if edited else []
        was, becomes = (as_sat(each, stored.received) for each in (before, after))
        plan = plan_regrade(
            was, becomes, stored.received, opened.decisions(), no_lower=no_lower, progress=progress
        )
        if after != before and not dry_run:
            with opened.change() as change:
                change.store(RECORD, after)
                change.store(DECISIONS, plan.decisions)
                change.write("instructor/key.csv", keys.key_table(after))
                if after.paper:
                    from grader.course.printing import rewrite_key  # Typst is loaded only to print

                    rewrite_key(change, after)
                if opened.is_graded():
                    change.write(MOVES_FILE, moves_table(plan))
                    feedback = opened.has_feedback()
                    write_results(
                        opened,
                        change,
                        becomes,
                        plan.results,
                        stored.blank,
                        feedback=feedback,
                        progress=progress,
                    )
    return replace(plan, notes=tuple(notes), warnings=tuple(unfair_tolerances(before, after)))


def _not_taken(before: Record, after: Record, edited: ProblemSet) -> list[str]:
    """What an instructor might expect the files to do, and they do not."""
    if edited.instructions not in ("", before.instructions) or edited.templates.overrides != before.templates:
        raise GraderError(
            f"The instructions or templates have changed since they were issued. {WHAT_CAN_CHANGE}"
        )
    named = {exercise.name for exercise in edited.exercises}
    written = (f"{exercise.name}.{part.id}" for exercise in edited.exercises for part in exercise.parts)
    notes = [
        f"{exercise.name} is not in these files, so its rules stay. `--drop {exercise.name}` would drop it."
        for exercise in before.exercises
        if exercise.name not in named
    ]
    notes += [
        f"{key} is in the file but stays dropped. `--restore {key}` brings it back."
        for key in written
        if key in before.dropped and key in after.dropped
    ]
    if edited.decimal_mark not in (None, before.decimal_mark):
        notes.append("The file's decimal_mark was not applied. Set it with `grader grade --decimal-mark`.")
    return notes


def unfair_tolerances(before: Record, after: Record) -> Iterator[str]:
    for old, blueprint in zip(before.exercises, after.blueprints(), strict=True):
        if [part.tolerance for part in old.parts] != [task.part.tolerance for task in blueprint.tasks]:
            yield from tolerance_warnings(blueprint, Generator(blueprint))


def moves_table(plan: Regraded) -> str:
    was, most = plan.before.max_points, plan.record.max_points
    return csv_text(
        ["student", "name", "points_before", "max_before", "points", "max_points", "percentage_change"],
        (
            (move.student.id, move.student.name, move.before, was, move.after, most, round(move.change, 2))
            for move in sorted(plan.moves, key=lambda each: each.change)
        ),
    )
