"""Sends simulated students' typed answers through the marker, and counts its wrong verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import sub

from grader.audit.classroom import randomness
from grader.audit.sheets import Sheets
from grader.audit.students import Students
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Variant
from grader.marking.marker import Marker
from grader.marking.marks import Mark

HONEST_PER_VARIANT = 6


@dataclass
class Tally:
    """The counts for one part."""

    honest: int = 0
    rejected: list[tuple[int, str]] = field(default_factory=list)  # the variant's place, and the text
    # For each variant, how far from the key the furthest honest answer was.
    spread: dict[int, float] = field(default_factory=dict)
    made: Counter[str] = field(default_factory=Counter)
    # Mistakes that were marked right: those that the variant claims to catch, and those that it does not.
    accepted: Counter[str] = field(default_factory=Counter)
    undetectable: Counter[str] = field(default_factory=Counter)
    # Where the part has its own tolerance: each mistaken answer that ought to be caught.
    wrong_values: list[tuple[int, list[float]]] = field(default_factory=list)

    @property
    def is_unfair(self) -> bool:
        return bool(self.rejected or self.accepted)

    @property
    def harm(self) -> str:
        harms = []
        if self.rejected:
            harms.append(f"rejects {len(self.rejected):,} of {self.honest:,} honest answers")
        if self.accepted:
            names = ", ".join(name for name, _ in self.accepted.most_common())
            harms.append(
                f"accepts {self.accepted.total():,} of {self.made.total():,} mistaken answers ({names})"
            )
        return " and ".join(harms)


def run_trial(
    blueprint: Blueprint, variants: Sequence[Variant], seed: str, honest_per_variant: int = HONEST_PER_VARIANT
) -> dict[str, Tally]:
    """Only the band counts, as it is all that an LMS gets: follow-through rescues nobody here."""
    marker, random = Marker(blueprint), randomness(seed)
    tallies = {task.id: Tally() for task in blueprint.tasks}
    for batch in blueprint.batches(len(variants)):
        sheets = Sheets(blueprint, variants[batch])
        for turn in range(honest_per_variant):
            students = Students(sheets, random)
            for task in blueprint.tasks:
                tally = tallies[task.id]
                for key, slip in sheets.slips_in(task) if turn == 0 else ():
                    texts = students.answer_wrongly(task, key, slip)
                    _count_mistakes(marker, task, sheets, batch.start, slip.name, texts, tally)
                _count_honest(marker, task, sheets, batch.start, students.answer(task), tally)
    return tallies


def _numbers(mark: Mark) -> list[float]:
    return [float(number) for number in mark.read_as.split(";")]


def _count_honest(
    marker: Marker, task: Task, sheets: Sheets, first_row: int, texts: list[str], tally: Tally
) -> None:
    place = marker.blueprint.tasks.index(task)
    marks = marker.mark_part(task, sheets.variants, texts)
    tally.honest += len(marks)
    for row, (variant, mark) in enumerate(zip(sheets.variants, marks, strict=True), first_row):
        if mark.verdict != "correct":
            tally.rejected.append((row, mark.typed))
        elif task.term:
            gaps = map(abs, map(sub, _numbers(mark), variant.questions[place].key))
            tally.spread[row] = max(tally.spread.get(row, 0.0), *gaps)


def _count_mistakes(
    marker: Marker, task: Task, sheets: Sheets, first_row: int, name: str, texts: list[str], tally: Tally
) -> None:
    place = marker.blueprint.tasks.index(task)
    marks = marker.mark_part(task, sheets.variants, texts)
    tally.made[name] += sum(map(bool, texts))
    for row, (variant, mark) in enumerate(zip(sheets.variants, marks, strict=True), first_row):
        if mark.verdict != "correct" and not (task.part.tolerance and mark.read_as):
            continue
        is_claimed = all(
            known.detectable for known in variant.questions[place].mistakes if known.name == name
        )
        if mark.verdict == "correct":
            (tally.accepted if is_claimed else tally.undetectable)[name] += 1
        if task.part.tolerance and is_claimed:
            tally.wrong_values.append((row, _numbers(mark)))
