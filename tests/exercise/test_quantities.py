"""Every quantity that can be asked is right by an independent formula, and is solved and marked fairly."""

import re
from contextlib import suppress

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from grader.audit import audit
from grader.audit.slips import SLIPS
from grader.audit.textbook import PAIRS, WAYS
from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.exercise.questions import list_questions
from grader.marking.marker import Marker
from grader.regression.fits import Fits
from grader.regression.formula import parse
from grader.regression.line import LINE
from grader.regression.samples import Samples
from tests.render.test_solution import redo_steps, worked

X = np.array([2.0, 4, 5, 7, 8, 10, 11, 13])
Y = np.array([19.1, 20.4, 15.2, 17.3, 12.9, 15.8, 11.0, 12.6])
SETTINGS = {"at": 12, "level": 0.9, "against": -0.5, "point": 2, "intercept": 20, "slope": -0.5}
SETTINGS |= {"x_factor": 1.8, "x_offset": 32, "y_factor": 1000, "y_offset": 3}
FIT = sm.OLS(Y, sm.add_constant(X)).fit()
IN_NEW_UNITS = sm.OLS(1000 * Y + 3, sm.add_constant(1.8 * X + 32)).fit()


def wrong_half_widths(error):
    """The mistakes that every interval has."""
    right = stats.t.ppf(0.95, 6) * error
    return {
        "z-for-t": stats.norm.ppf(0.95) * error,
        "one-tail-quantile": stats.t.ppf(0.9, 6) * error,
        "ci-df-n-1": stats.t.ppf(0.95, 7) * error,
        "no-multiplier": error,
        "divide-by-n": right * np.sqrt(6 / 8),
        "divide-by-n-1": right * np.sqrt(6 / 7),
    }


# A new quantity's test: its answer and each of its mistakes, found without the table.
# None stands for a mistake that cannot be made here.
# Those in the audit's textbook need no entry, as tests/audit/test_slips.py compares them.
INDEPENDENT = {
    "sigma2_new_units": (
        IN_NEW_UNITS.scale,
        {"units-ignored": FIT.scale, "factor-not-squared": 1000 * FIT.scale},
    ),
    "ci_b0": (FIT.conf_int(0.1)[0], wrong_half_widths(FIT.bse[0]) | {"observed-t": abs(FIT.params[0])}),
}

QUESTIONS = {each.ask: each for each in list_questions() if each.answer not in ("choice", "parts")}
# What a part must state, and the exercises in which it is tried.
STATED = {"at": [20, 40], "y_unit": {"name": "g", "factor": 1000}}
LOGGED = {"x": {"name": "dose", "range": [5, 45], "transform": "log"}, "beta0": 1, "sigma": 0.3}
LOGGED |= {"y": {"name": "effect", "decimals": 2, "transform": "log"}}


def test_every_quantity_that_can_be_asked_has_an_independent_formula():
    one_sided = {f"{ask}_{side}" for ask in QUESTIONS for side in ("greater", "less")} & set(LINE)
    assert {*QUESTIONS, *one_sided} - {*WAYS, *PAIRS, *INDEPENDENT} == set()


def test_every_mistake_has_an_independent_formula():
    compared = {
        *SLIPS,
        *INDEPENDENT,
        *(LINE[name].components[-1] for name in INDEPENDENT if LINE[name].components),
    }
    assert {name for name in LINE if LINE[name].mistakes} - compared == set()


@pytest.mark.parametrize("name", INDEPENDENT)
def test_the_table_gives_the_independent_values(name):
    answer, mistakes = INDEPENDENT[name]
    stated = {key: np.array([float(value)]) for key, value in SETTINGS.items()}
    fits, term = Fits(LINE, Samples.of([(X, Y)]), stated), LINE.term(name, zip(stated, stated, strict=True))
    assert np.ravel(fits.answer(term)) == pytest.approx(np.ravel(answer), rel=1e-9)
    spoiled = LINE.components_of(term)[-1]
    declared = {
        each.name: fits.evaluate(each.formula, spoiled)[0]
        if fits.evaluate(parse(each.when or "1"), spoiled)
        else None
        for each in LINE[spoiled.name].mistakes
    }
    assert declared == pytest.approx(mistakes, rel=1e-9)


def suited_exercise(exercise_file, ask, show):
    part = {"ask": ask} | {key: STATED[key] for key in QUESTIONS[ask].takes if key in STATED}
    for data in ({}, LOGGED):
        with suppress(GraderError):
            load_exercise(path := exercise_file(f"{ask}-{show}", data, show=show, parts=[part]))
            return path
    return None


@pytest.mark.parametrize("ask", [name for name in INDEPENDENT if name in QUESTIONS])
def test_it_is_worded_solved_and_marked_fairly(exercise_file, ask):
    paths = [path for show in ("table", "file") if (path := suited_exercise(exercise_file, ask, show))]
    assert paths, f"no exercise could ask for {ask}"
    for path in paths:
        blueprint, variants, _, solutions = worked(path, 4)
        redo_steps(solutions)
        typed = [{ask: solution.parts[0].typed} for solution in solutions]
        assert {mark.verdict for (mark,) in Marker(blueprint).mark(variants, typed)} == {"correct"}
        (question,), (solved,) = variants[0].questions, solutions[0].parts
        assert solved.explanation and not re.search(r"\bnan\b|None", question.text + solved.explanation)
        assert audit(Blueprint(blueprint.exercise), 100).faults == ()
