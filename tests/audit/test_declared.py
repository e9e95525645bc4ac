"""A quantity that the textbook lacks is audited from its entry, as a new one would be."""

from dataclasses import replace

import pytest

from grader.audit import audit
from grader.audit.slips import SLIPS
from grader.audit.textbook import PAIRS, WAYS
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.regression.line import LINE
from grader.regression.quantity import Route, Term
from tests.audit.test_audit import rescale_stored_bands

MEAN_AT_30 = {"ask": "ci_mean", "at": 30}
IN_GRAMS = {"ask": "b1_new_units", "y_unit": {"name": "g", "factor": 1000}}


@pytest.fixture
def asking(exercise_file, monkeypatch):
    """Exercises, with these quantities forgotten by the textbook."""
    for name in ("df", "r2", "adjusted_r2", "se_b1", "b1_new_units", "leverage", "se_mean", "margin_ci_mean"):
        monkeypatch.delitem(WAYS, name)
        monkeypatch.delitem(SLIPS, name, raising=False)
    monkeypatch.delitem(PAIRS, "ci_mean")
    monkeypatch.setattr("grader.audit.sheets.FACTS", {name for name in WAYS if LINE[name].never_rounded})
    return lambda *parts, **keys: Blueprint(load_exercise(exercise_file(parts=list(parts), **keys)))


@pytest.mark.parametrize("show", ["table", "file"])
def test_it_passes_with_every_mistake_that_can_be_made(asking, show):
    report = audit(asking("se_b1", MEAN_AT_30, IN_GRAMS, "adjusted_r2", "r2", show=show), 20)
    assert report.faults == ()
    tried = [part.mistakes / 20 + sum(part.undetectable.values()) for part in report.parts]
    # With x left alone, its factor cannot be inverted.
    assert tried == pytest.approx([11, 8, 2, 1, 4], abs=0.01)


def test_a_mistake_of_an_earlier_step_is_not_made_from_printed_output(asking):
    (part,) = audit(asking("se_b1", show="r-output"), 20).parts
    assert part.mistakes + round(20 * sum(part.undetectable.values())) == 20 * 9


def test_a_count_is_never_rounded(asking):
    assert audit(asking("df", data={"n": 1236}, show="file"), 3).faults == ()


@pytest.mark.parametrize(("factor", "harm"), [(0.4, "honest_rejected"), (30, "mistakes_accepted")])
def test_a_wrong_band_is_caught(asking, monkeypatch, factor, harm):
    rescale_stored_bands(monkeypatch, factor)
    assert all(getattr(part, harm) for part in audit(asking("se_b1", MEAN_AT_30), 60).parts)


@pytest.mark.parametrize(
    "lossy", [Route("sigma / sqrt(sxx) + 10 - 10"), Route("b1 / t_b1 + 10 - 10", backward=True)]
)
def test_a_band_that_forgets_a_later_route_is_caught(asking, monkeypatch, lossy):
    entry = replace(LINE["se_b1"], routes=(*LINE["se_b1"].routes, lossy))
    monkeypatch.setitem(LINE._quantities, "se_b1", entry)
    whole, forgetful = (asking("b1", "t_b1", "se_b1") for _ in range(2))
    for routes in (forgetful.routes.forward, forgetful.routes.backward):
        routes[Term("se_b1")] = [each for each in routes[Term("se_b1")] if each != lossy]
    assert audit(forgetful, 20).parts[-1].honest_rejected
    assert audit(whole, 20).faults == ()


@pytest.mark.parametrize("formula", ["2 * b1", "t_cutoff * se_b1", "100 * curvature"])
def test_an_instructors_formula_is_worked_and_rounded_whatever_its_id(exercise_file, monkeypatch, formula):
    mistakes = [{"name": "doubled", "formula": f"2 * {formula}"}]
    part = {"id": "true_mean", "question": "?", "formula": formula, "mistakes": mistakes}
    blueprint = Blueprint(load_exercise(exercise_file(parts=[part], show="file")))
    report = audit(blueprint, 20)
    assert (report.faults, report.parts[0].mistakes) == ((), 20)
    rescale_stored_bands(monkeypatch, 0.1)
    assert audit(blueprint, 20).parts[0].honest_rejected
