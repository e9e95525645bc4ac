"""Whether an instructor's own tolerance is fair, and what would be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.audit.trial import Tally, run_trial
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Question, Variant
from grader.generate.variants import Generator
from grader.regression.rounding import Range, outward
from grader.regression.samples import Array

QUICK_VARIANTS = 100
# A suggestion leaves this much room for variants that were not drawn.
HEADROOM = 1.25


@dataclass(frozen=True)
class _Distances:
    """From the key, with a row for each number in the answer."""

    gap: Array
    key: Array

    def scaled(self, kind: str) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(
                np.nan_to_num(self.gap / (np.abs(self.key) if kind == "relative" else 1)).max(axis=0)
            )


def tolerance_warnings(blueprint: Blueprint, generator: Generator) -> list[str]:
    """A sentence for each part whose own tolerance is unfair. Free where no part has one."""
    if not any(task.part.tolerance for task in blueprint.tasks):
        return []
    variants = generator.variants("check", [str(student) for student in range(QUICK_VARIANTS)])
    tallies = run_trial(blueprint, variants, "check")
    return [
        tolerance_fault(blueprint, task, variants, tallies[task.id])
        for task in blueprint.tasks
        if task.part.tolerance and tallies[task.id].is_unfair
    ]


def tolerance_fault(blueprint: Blueprint, task: Task, variants: Sequence[Variant], tally: Tally) -> str:
    questions = [variant.questions[blueprint.tasks.index(task)] for variant in variants]
    better = _better(questions, tally)
    advice = (
        f"Use `tolerance: {{{better}}}`, or remove it"
        if better
        else "No flat tolerance is fair here: remove it"
    )
    return (
        f"{blueprint.name}: the tolerance on {task.id} {tally.harm}. {advice} to get a band for each student."
    )


def _better(questions: Sequence[Question], tally: Tally) -> str:
    """A tolerance that holds every derived band and lets no detectable mistake in, if there is one."""
    keys = np.array([question.key for question in questions]).T
    bands = np.array([question.band[: len(keys)] for question in questions]).T
    honest = _Distances(np.abs(bands - keys).max(axis=0), keys)
    rows = [row for row, _ in tally.wrong_values]
    wrong = np.array([values for _, values in tally.wrong_values]).reshape(-1, len(keys)).T
    mistaken = _Distances(np.abs(wrong - keys[:, rows]), keys[:, rows])
    for kind in ("relative", "absolute"):
        needed = HEADROOM * honest.scaled(kind).max(keepdims=True).clip(max=1e300)
        size = outward(Range.point(needed), 2).high[0]
        if size < mistaken.scaled(kind).min(initial=np.inf) and (kind == "absolute" or size < 1):
            return f"{kind}: {np.format_float_positional(size, trim='-')}"
    return ""
