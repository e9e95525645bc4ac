import re

import pytest
from msgspec import structs

import grader
from grader.audit import audit, simulated_answers, tolerance_warnings
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.variants import Generator
from grader.marking import bands
from grader.marking.marker import Marker
from grader.regression.rounding import Range

CLASSIC = {"divide-by-n", "divide-by-n-1", "x-on-y", "no-centring", "z-for-t", "mixed-divisors"}
NEW_UNITS = {"x_unit": {"name": "F", "factor": 1.8, "offset": 32}, "y_unit": {"name": "g", "factor": 1000}}


def estimates(at=30):
    return ["b1", "b0", "sigma2", {"ask": "prediction", "at": at}]


def inference(at=30):
    intervals = [{"ask": name, "at": at} for name in ("ci_mean", "prediction_interval")]
    return ["se_b1", "t_b1", "p_b1", "ci_b1", "r2", "f", *intervals]


def line(x_range, x_decimals, y_decimals, beta0, beta1, sigma, **more):
    x, y = {"name": "u", "range": x_range, "decimals": x_decimals}, {"name": "v", "decimals": y_decimals}
    return {"x": x, "y": y, "beta0": beta0, "beta1": beta1, "sigma": sigma, **more}


LOGGED = line([1, 200], 0, 1, 2, 0.7, 0.4)
LOGGED |= {axis: LOGGED[axis] | {"transform": "log"} for axis in "xy"}
HARD = {
    "three points": {"data": {"n": 3}, "parts": estimates() + inference()},
    "forty points and a t table": {"data": {"n": 40}, "show": ["sums"], "parts": estimates() + inference()},
    "2000 points": {"data": {"n": 2000}, "show": ["file"], "parts": [*estimates(), "ci_b1"]},
    "no relationship": {"data": {"beta1": 0}, "parts": estimates() + inference()},
    "nearly perfect fit": {"data": line([5, 45], 1, 2, 20, 1.5, 0.5), "parts": estimates() + inference()},
    "years": {"data": line([1990, 2020], 0, 1, -900, 0.48, 2), "parts": estimates(2022)},
    "timestamps": {"data": line([1.7e9, 1.701e9], 0, 1, -17000, 1e-5, 2), "parts": estimates(1.7005e9)},
    "huge": {"data": line([1e6, 9e6], -3, -4, 1e7, -25, 3e7), "parts": estimates(5e6)},
    "tiny": {"data": line([1e-4, 9e-4], 5, 8, 1e-6, 0.003, 3e-7), "parts": estimates(5e-4)},
    "listed x": {"data": {"n": None, "x": {"name": "u", "values": [1, 2, 4, 8, 16, 32, 50]}}},
    "logarithms": {"data": LOGGED, "parts": [*estimates(), {"ask": "back_transformed", "at": 30}]},
    "blanks": {"show": ["r-output"], "blank": ["t_b1", "se_b0", "f"], "parts": ["se_b0", *inference()[:6]]},
    "printed p": {"data": {"n": 24, "sigma": 12}, "show": ["r-output"], "parts": ["p_b1", "t_b1", "f"]},
    "anova": {"show": ["anova"], "blank": ["sigma2", "f"], "parts": ["n", "sigma", "f", "r2", "syy"]},
    "no sums of squares": {
        **{"data": {"n": 8, "sigma": 2}, "show": ["anova"]},
        **{"blank": ["rss", "ss_regression"], "parts": ["syy", "r2", "sigma"]},
    },
    "a blank that software prints short": {
        **{"data": {"n": 60, "sigma": 2}, "show": ["file", "anova"]},
        **{"blank": ["sigma2"], "parts": ["sigma2", "se_b1"]},
    },
    "backwards": {"parts": ["r", "f", "r2", "sigma", "sigma2", "rss", "b0", "b1", "sxy", "ybar"]},
    "one-sided": {
        "parts": [
            {"ask": "p_b1", "alternative": "greater", "against": 0.7},
            {"ask": "p_b0", "alternative": "less", "against": 25},
            {"ask": "t_critical", "alternative": "less", "level": 0.99},
        ]
    },
    "stated lines from sums": {"show": "sums", "parts": ["b1", "sxx", "ss_line", "best_line"]},
    "two figures": {"figures": 2},
    "four figures": {"figures": 4, "parts": estimates() + inference()},
    "the rest": {
        "parts": [
            *("xbar", "sxx", "df", "equation", "fitted", "residual", "ss_line", "ss_regression"),
            *("adjusted_r2", "t_b0", "p_f", "ci_b0", "conclusion", "best_line"),
            *({"ask": f"{name}_new_units", **NEW_UNITS} for name in ("b1", "b0", "sigma2")),
            {"id": "own", "question": "?", "formula": "(50 - b0) / b1"},
        ]
    },
}


@pytest.fixture
def blueprint(exercise_file):
    return lambda **keys: Blueprint(load_exercise(exercise_file(**keys)))


@pytest.mark.parametrize("name", HARD)
@pytest.mark.slow
def test_hard_exercises_are_marked_fairly(blueprint, name):
    report = audit(blueprint(**HARD[name]), 30)
    assert report.faults == ()
    assert all(part.honest == 180 and not part.honest_rejected for part in report.parts)
    assert sum(part.mistakes for part in report.parts) > 100


@pytest.mark.parametrize("n", [5, 10, 15])
def test_by_hand_exercises_keep_the_rule_and_catch_the_classics(blueprint, n):
    report = audit(blueprint(data={"n": n}, parts=[*estimates(), "t_critical"]), 100)
    assert {part.figures for part in report.parts} == {3}
    assert not any(CLASSIC & set(part.undetectable) for part in report.parts)


def test_a_mistake_that_equals_the_right_formula_is_named_undetectable(blueprint):
    report = audit(blueprint(data={"n": None, "x": {"name": "u", "values": [-20, -10, 0, 10, 20]}}), 20)
    assert report.parts[0].undetectable["no-centring"] == 1
    assert report.faults == ()


def test_a_wrong_divisor_that_software_hides_is_named_undetectable(blueprint):
    (part,) = audit(blueprint(data={"n": 500}, show=["file"], parts=["se_b1"]), 20).parts
    assert part.figures == 3 and part.undetectable["divide-by-n-1"] > 0.5


def rescale_stored_bands(monkeypatch, factor):
    issue = Generator.variants

    def rescaled(question):
        # An interval's ends come first, and then its centre and half-width.
        centres = [*question.key, sum(question.key) / 2, (question.key[-1] - question.key[0]) / 2]
        band = tuple(
            tuple(key + factor * (end - key) for end in ends)
            for ends, key in zip(question.band, centres, strict=False)
        )
        return structs.replace(question, band=band)

    def variants(*arguments):
        return [
            structs.replace(each, questions=tuple(map(rescaled, each.questions)))
            for each in issue(*arguments)
        ]

    monkeypatch.setattr(Generator, "variants", variants)


def test_a_band_that_is_too_narrow_is_caught(blueprint, monkeypatch):
    rescale_stored_bands(monkeypatch, 0.8)
    report = audit(blueprint(), 200)
    assert all(part.honest_rejected for part in report.parts)
    assert "rejects" in report.faults[0]


def test_a_band_that_is_too_wide_is_caught(blueprint, monkeypatch):
    rescale_stored_bands(monkeypatch, 20)
    report = audit(blueprint(), 40)
    assert report.parts[2].mistakes_accepted
    assert any("divide-by-n-1" in fault for fault in report.faults)


def test_a_marker_that_forgets_reused_answers_is_caught(blueprint):
    forgetful = blueprint()
    forgetful.routes.asked, forgetful.reported = [], []
    assert audit(forgetful, 300).parts[1].honest_rejected


def test_a_wide_band_cannot_hide_behind_undetectable_mistakes(blueprint, monkeypatch):
    as_reported = bands.as_reported
    monkeypatch.setattr(
        bands,
        "as_reported",
        lambda span, exact, figures: Range(*as_reported(span, exact, figures).widened(0.08 * abs(exact))),
    )
    assert any("b1 has a band of ±8%; honest answers use" in each for each in audit(blueprint(), 40).warnings)


@pytest.mark.parametrize(
    ("part", "tolerance", "harm"),
    [("b0", {"absolute": 0.01}, "rejects"), ("b1", {"relative": 0.15}, "accepts")],
)
def test_an_unfair_tolerance_is_a_fault_and_the_suggestion_is_fair(blueprint, part, tolerance, harm):
    def with_tolerance(given):
        return blueprint(data={"n": 6}, show=["file"], parts=[{"ask": part, "tolerance": given}])

    unfair = with_tolerance(tolerance)
    (fault,) = audit(unfair, 30).faults
    assert f"the tolerance on {part} {harm}" in fault
    assert len(tolerance_warnings(unfair, Generator(unfair))) == 1
    if suggested := re.search(r"\{(\w+): ([\d.]+)\}", fault):
        assert audit(with_tolerance({suggested[1]: float(suggested[2])}), 30).faults == ()
    else:
        assert "remove it" in fault


def test_a_fair_tolerance_is_suggested_and_passes(blueprint):
    def with_tolerance(size):
        return blueprint(parts=[{"ask": "sxx", "tolerance": {"relative": size}}])

    (fault,) = audit(with_tolerance(0.0001), 30).faults
    fair = with_tolerance(float(re.search(r"relative: ([\d.]+)", fault)[1]))
    assert audit(fair, 30).faults == () and tolerance_warnings(fair, Generator(fair)) == []


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"data": {"n": 60}, "show": ["file"], "parts": ["p_b1"]}, "free mark"),
        ({"data": line([1, 3], 0, 0, 0, 2, 0.8, n=3), "parts": ["b1"]}, "share their data"),
        ({"data": {"beta1": 0, "require": ["p_b1 < 0.3"]}, "parts": ["b0"]}, "biased"),
        ({"parts": [{"ask": "sxx", "tolerance": {"relative": 0.3}}]}, "tolerance of ±30%"),
    ],
)
def test_warnings(blueprint, keys, warning):
    assert any(warning in each for each in audit(blueprint(**keys), 40).warnings)


def test_a_close_call_on_fixed_data_is_a_warning(blueprint, tmp_path):
    (tmp_path / "points.csv").write_text("u,v\n1,1\n2,3\n3,2\n4,4.5\n5,5\n", encoding="utf-8")
    data = dict.fromkeys(("n", "beta0", "beta1", "sigma")) | {
        "file": "points.csv",
        "x": {"name": "u"},
        "y": {"name": "v"},
    }
    report = audit(blueprint(data=data, parts=[{"ask": "conclusion", "alpha": 0.04}]), 5)
    assert "close call" in report.warnings[0] and report.faults == ()


def test_a_simulated_class_is_believable_and_repeatable(blueprint):
    exercise = blueprint(parts=[*estimates(), "ci_b1", "slope_meaning"])
    variants = Generator(exercise).variants("class", [str(each) for each in range(120)])
    typed = simulated_answers(exercise, variants, 1)
    marks = [mark for each in Marker(exercise).mark(variants, typed) for mark in each]
    assert {mark.verdict for mark in marks} == {"correct", "follow-through", "wrong", "blank", "unreadable"}
    assert 0.6 < sum(mark.verdict == "correct" for mark in marks) / len(marks) < 0.9
    assert len({name for mark in marks for name in mark.mistakes}) > 8
    assert typed == simulated_answers(exercise, variants, 1) != simulated_answers(exercise, variants, 2)


def test_the_command_prints_a_table_and_exits_by_its_verdict(run, exercise_file, tmp_path):
    exercise_file("tight", parts=[{"ask": "b0", "tolerance": {"absolute": 0.001}}])
    (tmp_path / "set.yaml").write_text("exercises: [birth-weight, tight]", encoding="utf-8")
    fair, unfair = run("check", "birth-weight", "--variants", 10), run("check", "set.yaml", "--variants", 10)
    assert (fair.exit_code, unfair.exit_code) == (0, 1)
    assert re.search(r"sigma2 +3 +0 of 60 +0 of 70 +±", fair.output)
    assert "Fault: tight: the tolerance on b0 rejects" in unfair.output
    assert run("check", "birth-weight", "--variants", 0).exit_code == 2
    assert grader.check("birth-weight", variants=1)[0].faults == ()


def test_an_undetectable_mistake_is_not_among_those_counted(blueprint):
    (part,) = audit(blueprint(data={"n": 14}, parts=["ci_b1"]), 50).parts
    assert part.undetectable["ci-df-n-1"] > 0.2
    assert part.mistakes == round(50 * (7 - sum(part.undetectable.values())))


@pytest.mark.parametrize(
    "data", [line([5, 45], 0, 1, 25, 1.5, 2.8, n=15), line([5, 45], 0, 3, 25, 1.5, 0.01)]
)
def test_a_close_fit_by_hand_lets_no_wrong_divisor_pass_and_is_not_biased(blueprint, data):
    report = audit(blueprint(data=data, parts=["b1", "sigma2", "t_b1", "f"]), 40)
    assert not any(CLASSIC & set(part.undetectable) for part in report.parts)
    assert report.faults == report.warnings == ()
