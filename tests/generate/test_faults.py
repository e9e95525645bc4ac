"""Each fault is plain by its stated measure, worked out here from the printed data, and cheap to draw."""

from typing import get_args

import numpy as np
import pytest
from scipy import stats

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.exercise.schema import Fault
from grader.generate.candidates import Candidates
from grader.generate.streams import Draw
from grader.generate.variants import Generator
from grader.regression.line.diagnostics import condition_for

FAULTS = get_args(Fault)
DESIGNS = ("uniform", "normal", "even", "listed", "logged")
CASES = [
    (fault, design) for fault in FAULTS for design in DESIGNS if (fault, design) != ("leverage", "listed")
]


@pytest.fixture
def faulty(exercise_file):
    def blueprint(fault, n, design="uniform", **more):
        x, y = {"name": "u", "range": [10, 50], "decimals": 1}, {"name": "v", "decimals": 2}
        if design == "listed":
            x = {"name": "u", "values": sorted([1, 2, 4, 6, 10] * (n // 5))}
        elif design == "logged":
            x, y = x | {"transform": "log"}, y | {"transform": "log"}
        else:
            x["spacing"] = design
        data = {"n": n, "x": x, "y": y, "beta0": 3, "beta1": 0.1, "sigma": 0.3, "fault": fault} | more
        show = ["residual-plot", "qq-plot", "order-plot"]
        return Blueprint(load_exercise(exercise_file(data=data, show=show, parts=["failed_assumption"])))

    return blueprint


def students(blueprint, count):
    return Generator(blueprint).variants("seed", list(map(str, range(count))))


def residuals(x, y, degree=1):
    return y - np.polyval(np.polyfit(x, y, degree), x)


def faults_seen(x, y):
    errors, n = residuals(x, y), len(x)
    by_x, third = np.abs(errors[np.argsort(x, kind="stable")]), round(n / 3)
    low, lower, median, upper, high = np.quantile(errors, [0.05, 0.25, 0.5, 0.75, 0.95])
    largest, second = np.sort(np.abs(errors))[::-1][:2]
    others = np.arange(n) != np.abs(errors).argmax()
    ordered = np.sort(x)
    seen = {
        "leverage": ordered[-1] - ordered[-2] >= ordered[-2] - ordered[0],
        "outlier": second <= largest / 2 and largest >= 4.5 * residuals(x[others], y[others]).std(ddof=2),
        "curved": residuals(x, y, 2).var() <= 0.4 * errors.var(),
        "changing-variance": abs(np.log(by_x[:third].sum() / by_x[-third:].sum())) >= np.log(3),
        "correlated": errors[1:] @ errors[:-1] >= 0.6 * errors @ errors,
        "skewed": abs(stats.skew(errors)) >= 1.1,
        "heavy-tails": min(median - low, high - median) / (upper - lower) >= 1.6 * 1.219,
    }
    return [fault for fault, is_seen in seen.items() if is_seen] or ["none"]


@pytest.mark.parametrize(("fault", "design"), CASES)
def test_a_fault_is_plain_in_the_printed_data(faulty, fault, design):
    for variant in students(faulty(fault, 20 if design == "listed" else [20, 60], design), 20):
        x, y = (
            np.log(column) if design == "logged" else np.array(column) for column in (variant.x, variant.y)
        )
        # A lone point, a bend or a fan also disturbs the measures that come after it.
        assert faults_seen(x, y)[0] == fault == variant.truth.fault


@pytest.mark.parametrize(("fault", "design"), CASES)
def test_a_fault_is_cheap_to_draw_and_meets_no_rival_condition(faulty, fault, design):
    for n, count, most_discarded in ((20, 200, 0.6), (40, 200, 0.2), (500, 20, 0.05)):
        drawn = Candidates(faulty(fault, n, design), [Draw(bytes([key])) for key in range(count)])
        assert 1 - drawn.plausible.mean() <= most_discarded
        assert np.sum([drawn.holds(condition_for(each)) for each in FAULTS], axis=0).max() == 1


def test_a_class_gets_every_listed_fault_and_the_option_that_names_it(faulty):
    words = {
        "none": "No clear problem",
        "curved": "A curved mean",
        "changing-variance": "Changing variance",
        "skewed": "Non-normal",
        "heavy-tails": "Non-normal",
        "correlated": "Correlated",
        "outlier": "One unusual",
        "leverage": "One unusual",
    }
    blueprint = faulty(list(FAULTS), [20, 45])
    variants = students(blueprint, 80)
    assert {variant.truth.fault for variant in variants} == set(FAULTS)
    for variant in variants:
        (question,) = variant.questions
        assert question.options[question.key[0] - 1].startswith(words[variant.truth.fault])
    assert [Generator(blueprint).variants("seed", [str(at)])[0] for at in range(12)] == variants[:12]


@pytest.mark.parametrize(("curve", "signs"), [("u", {1}), ("arch", {-1}), (None, {1, -1})])
def test_the_shape_of_a_curve_can_be_chosen(faulty, curve, signs):
    variants = students(faulty("curved", 30, curve=curve), 20)
    assert {np.sign(np.polyfit(variant.x, variant.y, 2)[0]) for variant in variants} == signs


@pytest.mark.parametrize("slope", [0.1, -0.1])
def test_the_spread_grows_with_the_mean(faulty, slope):
    for variant in students(faulty("changing-variance", 40, beta1=slope), 10):
        x, y = np.array(variant.x), np.array(variant.y)
        assert np.corrcoef(slope * x, np.abs(residuals(x, y)))[0, 1] > 0.3


def test_an_outlier_is_plain_among_ten_thousand_points(exercise_file):
    path = exercise_file(data={"n": 10_000, "fault": "outlier"}, show=["file"], parts=["b1"])
    assert Candidates(Blueprint(load_exercise(path)), [Draw(b"a"), Draw(b"b")]).plausible.all()
