"""The simulation's formulas and the marker's table were written apart. They must agree."""

import re

import numpy as np
import pytest

from grader.audit.sheets import Sheets
from grader.audit.slips import SLIPS
from grader.audit.textbook import PAIRS, WAYS
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.variants import Generator
from grader.regression.fits import Fits
from grader.regression.formula import parse
from grader.regression.line import LINE
from grader.regression.samples import Samples

X, Y = [2, 4, 5, 7, 8, 10, 11, 13], [19.1, 20.4, 15.2, 17.3, 12.9, 15.8, 11.0, 12.6]
SETTINGS = {"at": 12, "point": 1, "x_factor": 1.8, "x_offset": 32, "y_factor": 1000, "y_offset": 3}
SETTINGS |= {
    name + line: value
    for name, value in (("intercept", 20), ("slope", -0.5))
    for line in ("", "_a", "_b", "_c")
}
# The quantity that each heading of the catalogue is about, by the heading's last words.
HEADINGS = {
    "Slope": "b1",
    "Intercept": "b0",
    "Prediction at x0": "prediction",
    "first point": "residual",
    "Error variance": "sigma2",
    "Residual standard error": "sigma",
    "error of the slope": "se_b1",
    "error of the intercept": "se_b0",
    "slope of zero": "t_b1",
    "slope c": "t_b1",
    "p-value": "p_b1",
    "for the slope": "margin_ci_b1",
    "mean at x0": "margin_ci_mean",
    "prediction interval at x0": "margin_prediction_interval",
    "R²": "r2",
    "Correlation": "r",
    "F statistic": "f",
}


@pytest.fixture
def values(exercise_file, tmp_path):
    """A quantity or one of its mistakes on the catalogue's check data: as simulated, and by the table."""
    rows = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
    (tmp_path / "check.csv").write_text(f"u,v\n{rows}", encoding="utf-8")
    data = dict.fromkeys(("n", "beta0", "beta1", "sigma")) | {
        "file": "check.csv",
        "x": {"name": "u"},
        "y": {"name": "v"},
    }
    blueprint = Blueprint(load_exercise(exercise_file(data=data, parts=["b1"])))
    sheets = Sheets(blueprint, Generator(blueprint).variants("", ["1"]))

    def both(name, mistake=None, against=0.0):
        stated = {key: np.array([float(value)]) for key, value in (SETTINGS | {"against": against}).items()}
        key = sheets.key(name, tuple((label, value.tobytes()) for label, value in stated.items()))
        fits, term = (
            Fits(LINE, Samples.of([(X, Y)]), stated),
            LINE.term(name, zip(stated, stated, strict=True)),
        )
        if not mistake:
            return sheets.true(key)[0], fits.value(term)[0]
        slip = next(each for each in SLIPS[name] if each.name == mistake)
        known = next(each for each in LINE[name].mistakes if each.name == mistake)
        is_possible = not known.when or fits.evaluate(parse(known.when), term)[0]
        by_table = fits.evaluate(known.formula, term)[0] if is_possible else np.nan
        return sheets.apply(slip.way, key.settings, sheets.true)[0], by_table

    return both


def test_every_mistake_of_the_textbooks_quantities_is_simulated_and_no_other():
    in_table = {(name, mistake.name, mistake.inherited) for name in WAYS for mistake in LINE[name].mistakes}
    assert {(name, slip.name, bool(slip.way.needs)) for name in SLIPS for slip in SLIPS[name]} == in_table


def test_both_make_a_pair_of_the_same_numbers():
    assert {name: LINE[name].components for name in PAIRS} == PAIRS


@pytest.mark.parametrize("against", [0.0, -0.5])
def test_both_give_the_same_values(values, against):
    for name in WAYS:
        for mistake in [None, *(slip.name for slip in SLIPS.get(name, ()))]:
            simulated, by_table = values(name, mistake, against)
            assert simulated == pytest.approx(by_table, rel=1e-9, nan_ok=True), (name, mistake)


@pytest.mark.shared
def test_both_give_the_values_in_the_catalogue(values, shared):
    checked = 0
    for section in (shared / "marking" / "misconceptions.md").read_text(encoding="utf-8").split("\n## "):
        heading = section.splitlines()[0]
        for mistake, value in re.findall(r"^\| ([\w-]+) \|[^|]+\| (-?[\d.]+) \|", section, re.MULTILINE):
            name = next(name for ending, name in HEADINGS.items() if heading.endswith(ending))
            found = values(name, mistake, -0.5 if heading.endswith("slope c") else 0.0)
            assert found == pytest.approx((float(value),) * 2, rel=1e-4), mistake
            checked += 1
    assert checked == 74
