"""The class as a simulation study: everyone's estimate and interval, against the slope behind their data."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from grader.course.report import charts
from grader.course.report.charts import Chart
from grader.exercise.blueprint import Blueprint
from grader.exercise.variant import Variant
from grader.regression.fits import Fits
from grader.regression.formula import FUNCTIONS
from grader.regression.samples import Array, Samples

LEAST_STUDENTS = 5
LEVEL = 0.95
# The histogram ends here, and the few estimates beyond are counted in words.
REACH = 4.5


class Study(NamedTuple):
    students: int
    df: tuple[int, int]
    level: float
    covered: int
    beyond: int
    """Standardised estimates that are off the scale of the histogram."""
    slope: float | None
    """The true slope, where all share one. Otherwise intervals are drawn about each student's own."""
    estimates: Chart
    intervals: Chart


class Lecture(NamedTuple):
    title: str
    source: Literal["model", "sample", "shared"]
    faulty: int
    """Data sets left out because they were made to break an assumption, and so are no random sample."""
    is_selected: bool
    """Whether the exercise sets conditions on its data, which can bend their distribution."""
    study: Study | None


def lecture(blueprint: Blueprint, variants: Sequence[Variant]) -> Lecture:
    """From the exact fit to each student's data, whatever they typed."""
    exercise = blueprint.exercise
    if blueprint.shares_data:
        return Lecture(exercise.title, "shared", 0, False, None)
    sound = [each for each in variants if not each.truth or each.truth.fault == "none"]
    if exercise.rows:
        whole = Fits(blueprint.table, blueprint.modelled(Samples.of([exercise.rows])))
        slopes = np.full(len(sound), whole["b1"][0])
    else:
        slopes = np.array([each.truth.beta1 for each in sound if each.truth])
    return Lecture(
        exercise.title,
        "sample" if exercise.rows else "model",
        len(variants) - len(sound),
        bool(exercise.data.require),
        _study(blueprint, sound, slopes) if len(sound) >= LEAST_STUDENTS else None,
    )


def _study(blueprint: Blueprint, variants: Sequence[Variant], slopes: Array) -> Study:
    batches = (blueprint.fits(variants[batch]) for batch in blueprint.batches(len(variants)))
    b1, se, df = np.concatenate([[fits["b1"], fits["se_b1"], fits["df"]] for fits in batches], axis=1)
    level = next((task.part.level or LEVEL for task in blueprint.tasks if task.part.ask == "ci_b1"), LEVEL)
    half_width = se * FUNCTIONS["t_quantile"].compute((1 + level) / 2, df)
    error, shared = b1 - slopes, float(slopes[0]) if np.ptp(slopes) == 0 else None
    centre = error + (shared or 0)

    step = 1.0 if len(variants) < 40 else 0.5 if len(variants) < 1000 else 0.25
    edges, along = np.arange(-REACH, REACH + step / 2, step), np.linspace(-REACH, REACH, 121)
    counts = np.histogram(error / se, edges)[0]
    expected = step * np.sum(
        [times * _t_density(along, each) for each, times in Counter[float](df).items()], axis=0
    )
    return Study(
        students=len(variants),
        df=(int(df.min()), int(df.max())),
        level=level,
        covered=int((np.abs(error) <= half_width).sum()),
        beyond=len(variants) - int(counts.sum()),
        slope=shared,
        estimates=charts.histogram(edges, counts.astype(float), (along, expected)),
        intervals=charts.intervals(centre - half_width, centre + half_width, shared or 0),
    )


def _t_density(t: Array, df: float) -> Array:
    peak = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(df * math.pi)
    return np.asarray(peak * (1 + t**2 / df) ** (-(df + 1) / 2))
