"""A problem on the student's own data, such as a textbook's, marked as any other is."""

import numpy as np
from msgspec import Struct, structs

from grader.errors import GraderError
from grader.exercise import library
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import with_decimals
from grader.exercise.schema import Data, Exercise, Part, Predictor, Variable
from grader.exercise.templates import Templates
from grader.marking.reading import Box, read
from grader.practice.drill import Drill, Posed
from grader.practice.pasted import NAME, read_pasted
from grader.regression.line import LINE
from grader.regression.solver import solve
from grader.tables import DecimalMark

# What can be checked, by the headings under which it is offered, in the order in which it is worked.
OFFERED = {
    "sums": ("xbar", "ybar", "sxx", "sxy", "syy"),
    "line": ("b1", "b0", "equation", "prediction"),
    "fit": ("rss", "ss_regression", "sigma2", "sigma", "r", "r2"),
    "tests": ("se_b1", "se_b0", "t_b1", "p_b1", "f"),
    "intervals": ("ci_b1", "ci_b0", "ci_mean", "prediction_interval"),
}
LEVELS = (0.9, 0.95, 0.98, 0.99)
LARGEST, MOST_DECIMALS = 1e15, 20


class OwnData(Struct, frozen=True):
    """What the student gave, as typed."""

    text: str = ""
    asks: tuple[str, ...] = ("b1", "b0")
    at: str = ""
    level: float = 0.95
    decimal_mark: DecimalMark | None = None


def offered(templates: Templates) -> dict[str, dict[str, str]]:
    """OFFERED, with a few words for each question."""
    return {
        group: {ask: library.entry(templates, ask).name.partition(", as ")[0] for ask in asks}
        for group, asks in OFFERED.items()
    }


def pose(given: OwnData, templates: Templates) -> Posed:
    numbers = read_pasted(given.text, given.decimal_mark)
    x, y = numbers.columns
    if numbers.dropped:
        raise GraderError(f"{NAME}: {numbers.dropped} row(s) lack an x or a y. Complete or remove them.")
    try:
        fit = solve(x, y)
    except GraderError as error:
        raise GraderError(f"{NAME}: {error}.") from error
    if not fit["rss"] > 0:
        raise GraderError(
            f"{NAME}: every point is exactly on the line with intercept {fit.b0:.6g} and slope "
            f"{fit.b1:.6g}, which leaves no error to estimate. Check the values."
        )
    exercise = Exercise(
        name="your-data",
        title=NAME,
        data=Data(x=Predictor(name=numbers.names[0]), y=Variable(name=numbers.names[1])),
        rows=(x, y),
        show=("table",),
        parts=tuple(part for asked in _parts(given) for part in library.expand(templates, asked)),
    )
    data = with_decimals(exercise)
    if np.abs([x, y]).max() > LARGEST or max(data.x.decimals or 0, data.y.decimals or 0) > MOST_DECIMALS:
        raise GraderError(f"{NAME}: has values too large or too small to print. Change their units.")
    try:
        return Drill(Blueprint(structs.replace(exercise, data=data), templates)).problem(1)
    except GraderError as error:
        raise GraderError(f"{NAME}: {str(error).removeprefix('your-data: ')}") from error


def _parts(given: OwnData) -> list[Part]:
    asks = [ask for group in OFFERED.values() for ask in group if ask in given.asks]
    if not asks:
        raise GraderError("Choose at least one thing to check.")
    if given.level not in LEVELS:
        raise GraderError(f"Choose a confidence level from {', '.join(map(str, LEVELS))}.")
    return [
        Part(
            ask=ask,
            at=_at(given) if "at" in LINE.settings_of(ask) else None,
            level=given.level if "level" in LINE.settings_of(ask) else None,
        )
        for ask in asks
    ]


def _at(given: OwnData) -> float:
    reading = read(given.at, Box("number"), given.decimal_mark)
    if reading.status != "value" or reading.bound or abs(reading.values[0]) > LARGEST:
        raise GraderError(f"A prediction needs the value of x at which to predict. {reading.reason}".strip())
    return float(reading.values[0])
