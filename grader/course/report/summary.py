"""The class report: scores, how each part worked, what to reteach, and what to look into."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader.course.answers.forms import PartIndex
from grader.course.record import Record
from grader.course.report import charts
from grader.course.report.charts import Chart
from grader.course.report.copying import Resemblance, resemblances
from grader.course.report.lecture import Lecture, lecture
from grader.course.results import Result, ToReview, to_review
from grader.exercise import library
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.templates import Templates
from grader.exercise.variant import Variant
from grader.marking.marks import Mark
from grader.marking.reasons import Reasons
from grader.regression.samples import Array
from grader.render.html import Pages

# Fewer students than this give a correlation that means nothing.
LEAST_FOR_DISCRIMINATION = 10
MOST_BARS = 21


class Scores(NamedTuple):
    mean: float
    sd: float
    quartiles: tuple[float, ...]
    """The least score, the three quartiles and the greatest."""
    chart: Chart


class PartSummary(NamedTuple):
    exercise: str
    """Its title."""
    label: str
    name: str
    max_points: float
    verdicts: Counter[str]
    earned: float | None
    """Its difficulty: the mean share of its points that was earned. None if it is worth nothing."""
    discrimination: float | None
    """The correlation of its points with those on all other parts, where both vary."""


class CommonMistake(NamedTuple):
    name: str
    label: str
    students: int
    uncertain: int
    """How many of those answers match another mistake as well."""
    hint: str
    """Markdown."""


class Report(NamedTuple):
    enrolled: int
    submitted: int
    scores: Scores | None
    parts: list[PartSummary]
    mistakes: list[CommonMistake]
    """The commonest first."""
    lectures: list[Lecture]
    review: list[ToReview]
    resemblances: list[Resemblance]


def class_report(record: Record, results: Sequence[Result]) -> Report:
    blueprints = record.blueprints()
    tasks = [(blueprint, task) for blueprint in blueprints for task in blueprint.tasks]
    labels = PartIndex(record.parts).labels.values()
    by_part = list(zip(*(result.marks for result in results), strict=True))
    earned = np.array([[mark.points for mark in marks] for marks in by_part])
    reasons = {blueprint: Reasons(blueprint) for blueprint in blueprints}
    questions = (question for variant in record.students[0].variants for question in variant.questions)
    mistakes = [
        each
        for (blueprint, task), question, label, marks in zip(tasks, questions, labels, by_part, strict=False)
        for each in _mistakes(reasons[blueprint], task, question.figures, label, marks)
    ]
    return Report(
        enrolled=len(record.students),
        submitted=len(results),
        scores=_scores(np.array([each.points for each in results]), record.max_points) if results else None,
        parts=[
            _part(*task, label, marks, points, earned.sum(axis=0) - points)
            for task, label, marks, points in zip(tasks, labels, by_part, earned, strict=False)
        ],
        mistakes=sorted(mistakes, key=lambda each: -each.students),
        lectures=[lecture(blueprint, _distinct(record, place)) for place, blueprint in enumerate(blueprints)],
        review=to_review(record, results),
        resemblances=resemblances(record, results),
    )


def _distinct(record: Record, place: int) -> list[Variant]:
    """One exercise's variants. In a quiz, several students may have drawn the same one."""
    return list({each.variants[place].code: each.variants[place] for each in record.students}.values())


def report_page(record: Record, report: Report) -> str:
    """One self-contained HTML page."""
    return Pages(Templates(record.templates)).render(
        "report.html.j2",
        title=record.title,
        max_points=record.max_points,
        labels=PartIndex(record.parts).labels,
        report=report,
    )


def _scores(points: Array, most: float) -> Scores:
    # Bars are centred on round scores, so that full marks have a bar of their own.
    finest = 10.0 ** math.floor(math.log10((most or 1) / MOST_BARS))
    step = next(size * finest for size in (1, 2, 5, 10, 20) if most / (size * finest) <= MOST_BARS - 1)
    if np.all(points == points.round()):
        step = max(step, 1)
    edges = (np.arange(math.floor(most / step + 0.5) + 2) - 0.5) * step
    return Scores(
        float(points.mean()),
        float(points.std(ddof=len(points) > 1)),
        tuple(np.quantile(points, [0, 0.25, 0.5, 0.75, 1]).tolist()),
        charts.histogram(edges, np.histogram(points, edges)[0].astype(float)),
    )


def _part(
    blueprint: Blueprint, task: Task, label: str, marks: Sequence[Mark], points: Array, rest: Array
) -> PartSummary:
    part = task.part
    varies = len(marks) >= LEAST_FOR_DISCRIMINATION and min(np.ptp(points), np.ptp(rest)) > 1e-9
    return PartSummary(
        blueprint.exercise.title,
        label,
        library.entry(blueprint.templates, part.ask).name if part.ask else "",
        part.points,
        Counter([mark.verdict for mark in marks]),
        float(points.mean() / part.points) if part.points else None,
        float(np.corrcoef(points, rest)[0, 1]) if varies else None,
    )


def _mistakes(
    reasons: Reasons, task: Task, figures: int, label: str, marks: Sequence[Mark]
) -> list[CommonMistake]:
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, mark in enumerate(marks):
        for name in mark.mistakes:
            rows_of[name].append(row)
    # Mistakes that this class's answers never tell apart are one finding.
    names_of: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for name, rows in rows_of.items():
        names_of[tuple(rows)].append(name)

    def hint(name: str) -> str:
        found = [marks[row] for row in rows_of[name]]
        alone = [mark.reason for mark in found if len(mark.mistakes) == 1]
        # The shortest has no remark on one student's other answers.
        return min(alone, key=len) if alone else reasons.hint(task, [name], figures)

    return [
        CommonMistake(
            " or ".join(names),
            label,
            len(rows),
            sum(len(marks[row].mistakes) > len(names) for row in rows),
            " ".join(dict.fromkeys(map(hint, names))),
        )
        for rows, names in names_of.items()
    ]
