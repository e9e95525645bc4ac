"""Audits an exercise before it is released."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from grader.audit.tolerances import tolerance_fault
from grader.audit.trial import Tally, run_trial
from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.loading import Source, load_problem_set
from grader.exercise.variant import Question, Variant
from grader.generate.candidates import Candidates
from grader.generate.streams import Draw
from grader.generate.variants import Generator
from grader.marking.bands import NOTICEABLE_WIDTH, accepted, relative_width
from grader.regression.rounding import Range

DEFAULT_VARIANTS = 300
MOST_VARIANTS = 100_000
# A p-value part is a free mark if a bound answers it for this share of students.
FREE_MARK = 0.8
# A noticeably wide band is suspect if honest answers use under this share of it.
LEAST_USED = 0.08
LEAST_FOR_SLACK = 30
# A guess can pass a band or tolerance that is wider than this.
GUESSABLE = 0.1


@dataclass(frozen=True)
class PartAudit:
    id: str
    figures: int
    """The significant figures asked for; 0 for a choice."""
    honest: int
    honest_rejected: int
    mistakes: int
    """Mistaken answers that were tried, less those that passed as undetectable."""
    mistakes_accepted: int
    """Those marked right, though the variant claims to catch them."""
    undetectable: dict[str, float]
    """Mistakes that no band can keep out, each with the share of its tries that was marked right."""
    width: float | None
    """How far the median band reaches to each side, as a share of the answer; None for a choice."""
    redraws: float
    """The share of first draws that were set aside with a mistake inside this band."""


@dataclass(frozen=True)
class Audit:
    exercise: str
    variants: int
    figures: int
    """What the rule on the sheet asks for. A part can ask for more."""
    parts: tuple[PartAudit, ...]
    redraws: float
    """The share of first draws that were set aside to keep a mistake out of some band."""
    nudged: float
    """The share that were kept, with their last digits changed to the same end."""
    implausible: float
    """The share set aside for breaking a condition of the exercise."""
    warnings: tuple[str, ...]
    faults: tuple[str, ...]
    """Ways in which marks would be unfair. An exercise with any should not be released."""


def check(
    exercises: Source | Iterable[Source], *, variants: int = DEFAULT_VARIANTS, templates: Path | None = None
) -> list[Audit]:
    """Audit built-in exercises, exercise files or a problem set. See `Audit.faults` for the verdict."""
    problem_set = load_problem_set([exercises] if isinstance(exercises, str | Path) else exercises, templates)
    with problem_set.locating_faults():
        return [audit(Blueprint(each, problem_set.templates), variants) for each in problem_set.exercises]


def audit(blueprint: Blueprint, variants: int = DEFAULT_VARIANTS, seed: str = "check") -> Audit:
    """Mark simulated honest and mistaken students on this many variants, and report every wrong verdict."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise GraderError(f"The number of variants must be from 1 to {MOST_VARIANTS:,}, not {variants}.")
    generator, students = Generator(blueprint), [str(student) for student in range(variants)]
    issued = generator.variants(seed, students)
    tallies = run_trial(blueprint, issued, seed)
    by_part, redraws, nudged, implausible = _redraws(generator, generator.keys(seed, students))
    parts, warnings, faults = [], list(data_warnings(generator, issued)), []
    for place, task in enumerate(blueprint.tasks):
        questions, tally = [variant.questions[place] for variant in issued], tallies[task.id]
        part = PartAudit(
            id=task.id,
            figures=questions[0].figures,
            honest=tally.honest,
            honest_rejected=len(tally.rejected),
            mistakes=tally.made.total() - tally.undetectable.total(),
            mistakes_accepted=tally.accepted.total(),
            undetectable={name: count / tally.made[name] for name, count in tally.undetectable.most_common()},
            width=_width(task, questions) if task.term else None,
            redraws=by_part.get(task.id, 0.0),
        )
        parts.append(part)
        warnings += _part_warnings(blueprint, task, questions, part.width or 0.0, tally)
        if tally.is_unfair and task.part.tolerance:
            faults.append(tolerance_fault(blueprint, task, issued, tally))
        elif tally.is_unfair and not _is_close_call(blueprint, task):
            faults.append(_band_fault(blueprint, task, tally))
    return Audit(
        blueprint.name,
        variants,
        blueprint.exercise.figures,
        tuple(parts),
        redraws,
        nudged,
        implausible,
        tuple(warnings),
        tuple(faults),
    )


def _redraws(generator: Generator, keys: list[bytes]) -> tuple[dict[str, float], float, float, float]:
    """The share of first draws set aside by each part and by any, the share nudged, and the implausible."""
    blueprint = generator.blueprint
    if blueprint.is_fixed:
        return {}, 0.0, 0.0, 0.0
    search = generator.search(keys)
    set_aside = search.set_aside().values()
    by_part = {
        task.id: sum(costs[place] > 0 for costs in set_aside) / len(keys)
        for place, task in enumerate(blueprint.numeric_tasks)
    }
    nudged = sum(found.draw.nudge > 0 for found in search.best.values())
    return by_part, len(set_aside) / len(keys), nudged / len(keys), 1 - len(search.first) / len(keys)


def _width(task: Task, questions: Sequence[Question]) -> float:
    bands = np.array([accepted(task.part, question) for question in questions])
    keys = list(np.array([question.key for question in questions]).T)
    return float(np.median(relative_width([Range(*ends) for ends in bands.transpose(1, 2, 0)], keys)))


def _is_close_call(blueprint: Blueprint, task: Task) -> bool:
    """Drawn data are redrawn until a choice is clear. Fixed data cannot be."""
    if not (blueprint.is_fixed and task.part.clear):
        return False
    return not Candidates(blueprint, [Draw(b"")]).holds(task.part.clear, task)[0]


def _band_fault(blueprint: Blueprint, task: Task, tally: Tally) -> str:
    example = f", such as {tally.rejected[0][1]}" if task.term and not tally.accepted else ""
    advice = "Raise `figures`" if task.term else "Add `clear:` to keep it from being a close call"
    return f"{blueprint.name}: {task.id} {tally.harm}{example}. {advice}."


def _share_used(questions: Sequence[Question], tally: Tally) -> float:
    """How much of the band the furthest honest answers reach."""
    if len(tally.spread) < LEAST_FOR_SLACK:
        return 1.0
    lengths = [max(high - low for low, high in each.band[: len(each.key)]) for each in questions]
    return float(
        np.quantile([2 * gap / lengths[row] if lengths[row] else 1 for row, gap in tally.spread.items()], 0.9)
    )


def _part_warnings(
    blueprint: Blueprint, task: Task, questions: Sequence[Question], width: float, tally: Tally
) -> Iterator[str]:
    where, floor = f"{blueprint.name}: {task.id}", blueprint.exercise.p_floor
    if task.is_p_value:
        if (share := np.mean([question.band[0][0] < floor for question in questions])) >= FREE_MARK:
            yield (
                f'{where} is a free mark: "< {floor:g}" is right for {share:.0%} of students. '
                "Weaken the relationship, test another value with `against`, or lower `p_floor`."
            )
    elif task.part.tolerance:
        if width > GUESSABLE:
            yield f"{where} has a tolerance of ±{width:.0%}, which lets a guess pass. Narrow or remove it."
    elif width > NOTICEABLE_WIDTH:
        # The band alone decides what is called undetectable, so its width needs a check of its own.
        if (used := _share_used(questions, tally)) < LEAST_USED:
            yield f"{where} has a band of ±{width:.0%}; honest answers use {used:.0%} of it."
        elif width > GUESSABLE:
            yield f"{where} has a band of ±{width:.0%}, as rounding moves it that far. Raise `figures`."
    if _is_close_call(blueprint, task):
        yield f"{where} is a close call on these data: `{task.part.clear}` is false. Change or remove it."


def data_warnings(generator: Generator, issued: Sequence[Variant]) -> Iterator[str]:
    """Where students share a data set, or the estimates are biased."""
    blueprint, data = generator.blueprint, generator.blueprint.exercise.data
    copies = Counter(hash(tuple(sorted(zip(variant.x, variant.y, strict=True)))) for variant in issued)
    if not blueprint.shares_data and (sharing := sum(count for count in copies.values() if count > 1)):
        yield (
            f"{blueprint.name}: {sharing:,} of {len(issued):,} students share their data with another. "
            "Widen its ranges, or raise n or the decimals."
        )
    if generator.plan.bent:
        is_limited = data.require or {data.x.min, data.x.max, data.y.min, data.y.max} != {None}
        advice = "Loosen min, max or require, or raise sigma" if is_limited else "Raise sigma"
        yield (
            f"{blueprint.name}: the errors of {generator.plan.bent:.0%} of students had to be drawn "
            "afresh, to meet its conditions or to tell known mistakes from right answers, "
            f"so estimates will be biased for the true parameters. {advice}."
        )
