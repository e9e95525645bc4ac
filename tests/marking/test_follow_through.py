import random

import numpy as np
import pytest

from grader.audit import simulated_answers
from grader.audit.sheets import Sheets
from grader.audit.students import Students

PREDICTION = {"ask": "prediction", "at": 30}
ESTIMATES = ["b1", "b0", "sigma2", PREDICTION]
INFERENCE = ["b1", "sigma2", "sigma", "se_b1", "t_b1", "p_b1", "ci_b1"]
FOLLOWS = "follow-through"


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize(
    ("show", "parts"),
    [
        ("table", ESTIMATES),
        ("table", INFERENCE),
        ("sums", ["sxx", "sxy", "b1", "equation", "rss", "r2"]),
        ("file", [*ESTIMATES, "se_b1", "ci_b1"]),
        ("r-output", ["equation", "sigma2", PREDICTION, "t_critical", "ci_b1"]),
    ],
)
def test_one_slip_costs_one_part(issue, show, parts, order):
    parts = random.Random(order).sample(parts, len(parts)) if order else parts
    issued, randomness = issue(20, show=[show], parts=parts), np.random.default_rng(order)
    sheets, followed = Sheets(issued.blueprint, issued.variants), 0
    for task in issued.blueprint.tasks:
        key = sheets.asked_by(task)[-1]
        slip = sheets.true(key) * randomness.uniform(0.5, 0.7, 20)
        for marks in issued.marker.mark(
            issued.variants, Students(sheets, randomness, {key: slip}).answer_all()
        ):
            assert sum(mark.verdict not in ("correct", FOLLOWS) for mark in marks) == 1, marks
            followed += sum(mark.verdict == FOLLOWS for mark in marks)
    assert followed >= 10


def test_a_guess_after_a_slip_is_rarely_credited(issue):
    issued, randomness = issue(300, parts=INFERENCE), np.random.default_rng(0)
    typed = [
        {each.id: f"{each.key[0] * randomness.uniform(0.5, 1.5):.3g}" for each in variant.questions[:5]}
        for variant in issued.variants
    ]
    later = [mark for marks in issued.marker.mark(issued.variants, typed) for mark in marks[1:5]]
    assert np.mean([mark.verdict == FOLLOWS for mark in later]) < 0.04


@pytest.mark.slow
def test_a_mark_does_not_depend_on_the_rest_of_the_class(issue):
    issued = issue(60, parts=["xbar", *INFERENCE, "r2", "equation", {"ask": "ci_mean", "at": 30}])
    typed = simulated_answers(issued.blueprint, issued.variants, mistaken=0.25)
    alone = [
        issued.marker.mark([each], [texts])[0] for each, texts in zip(issued.variants, typed, strict=True)
    ]
    assert issued.marker.mark(issued.variants, typed) == alone


def test_the_reason_names_the_earlier_part(with_fit):
    marks = with_fit(["b1", "b0"]).marks(b1="3", b0="0.5")
    assert (marks["b0"].verdict, marks["b0"].points) == (FOLLOWS, 1)
    assert "your answer to b1" in marks["b0"].reason


def test_credit_is_adjustable(with_fit):
    parts = ["b1", "b0", {"ask": "prediction", "at": 7, "follow_through": 0.25}]
    marks = with_fit(parts, follow_through=0.5).marks(b1="3", b0="0.5", prediction="21.5")
    assert [mark.points for mark in marks.values()] == [0, 0.5, 0.25]


def test_two_wrong_answers_cannot_excuse_each_other(with_fit):
    assert with_fit(["sigma", "sigma2"]).verdicts(sigma="4", sigma2="16") == ["wrong", FOLLOWS]
    assert with_fit(["sigma2", "sigma"]).verdicts(sigma2="16", sigma="4") == ["wrong", FOLLOWS]


def test_a_slip_in_a_value_that_is_not_asked_costs_one_part(with_fit):
    # Sxx is 42 and Sxy is 84, and the student takes Sxx to be 48.
    sigma2 = (54 + 168 - 84**2 / 48) / 6
    verdicts = with_fit(["b1", "se_b1"]).verdicts(b1="1.75", se_b1=f"{(sigma2 / 48) ** 0.5:.3f}")
    assert verdicts == ["wrong", FOLLOWS]


def test_one_in_every_box_earns_nothing(with_fit):
    issued = with_fit(["b1", "sigma2", "sigma", "se_b1", "t_b1", "f", "r", "r2"])
    marks = issued.marks(**dict.fromkeys(issued.key, "1"))
    assert sum(mark.points for mark in marks.values()) == 0
    assert "no work to do" in marks["sigma"].reason


def test_an_impossible_result_earns_nothing_though_it_follows(with_fit):
    mark = with_fit(["b1", "rss"]).marks(b1="3", rss="-30")["rss"]
    assert mark.verdict == "wrong" and "can never take that value" in mark.reason


def test_a_bound_can_follow_from_a_wrong_statistic(with_fit):
    issued = with_fit(["t_b1", "p_b1"], sigma2=50)
    assert issued.verdicts(t_b1="12.5", p_b1="<0.001") == ["wrong", FOLLOWS]
    assert issued.verdicts(t_b1="2.5", p_b1="<0.001") == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("parts", "slip"), [(["p_b1", "conclusion"], "0.4"), (["ci_b1", "interval_test"], "(-1.5, 5.5)")]
)
def test_a_conclusion_follows_from_the_students_own_numbers(with_fit, parts, slip):
    issued = with_fit(parts)
    letter = "ABCD"[issued.question[parts[1]].order.index(int(parts[0] == "p_b1"))]
    assert issued.verdicts(**dict(zip(parts, (slip, letter), strict=True))) == ["wrong", FOLLOWS]
    assert issued.verdicts(**{parts[1]: letter}) == ["wrong"]


def test_a_wrong_answer_repeated_for_the_same_question_earns_nothing(issue):
    issued = issue(1, parts=["b1", {"ask": "b1", "id": "again", "tolerance": {"relative": 0.1}}])
    (marks,) = issued.marker.mark(issued.variants, [{"b1": "5", "again": "5"}])
    assert [mark.verdict for mark in marks] == ["wrong", "wrong"]


def test_a_slip_in_a_mean_is_nearly_always_followed_through_many_steps(issue):
    issued = issue(200, parts=["xbar", "ybar", "adjusted_r2", "t_b1"])
    sheets, randomness = Sheets(issued.blueprint, issued.variants), np.random.default_rng(0)
    (mean,) = sheets.asked_by(issued.blueprint.tasks[0])
    typed = Students(sheets, randomness, {mean: sheets.true(mean) * randomness.uniform(0.7, 0.95, 200)})
    marked = issued.marker.mark(issued.variants, typed.answer_all())
    assert sum(marks[-1].verdict == "wrong" for marks in marked) <= 12


def test_a_slip_does_not_excuse_any_value_near_zero(issue):
    issued = issue(40, data={"n": 25, "sigma": 12}, show=["r-output", "anova"], parts=["b0", "sigma", "r"])
    typed = [
        {"sigma": f"{variant.questions[1].key[0] ** 2:.3g}", "r": "0.0002"} for variant in issued.variants
    ]
    assert {marks[2].verdict for marks in issued.marker.mark(issued.variants, typed)} == {"wrong"}


def test_a_wrong_divisor_seldom_hides_behind_a_slip_in_the_slope(issue):
    issued = issue(300, parts=["b1", "sigma2"], data={"sigma": [4, 5]})
    keys = ([each.key[0] for each in variant.questions] for variant in issued.variants)
    typed = [{"b1": f"{b1 * 1.03:.3g}", "sigma2": f"{sigma2 * 8 / 9:.3g}"} for b1, sigma2 in keys]
    assert (
        np.mean([marks[1].verdict == FOLLOWS for marks in issued.marker.mark(issued.variants, typed)]) < 0.13
    )


def test_a_wrong_divisor_is_carried_with_digits_that_were_not_written_down(issue):
    issued = issue(200, parts=["sigma2", "sigma", "se_b1", "t_b1"])
    powers = {"sigma2": 1, "sigma": 0.5, "se_b1": 0.5, "t_b1": -0.5}
    typed = [
        {each.id: f"{each.key[0] * (8 / 9) ** powers[each.id]:.3g}" for each in variant.questions}
        for variant in issued.variants
    ]
    for marks in issued.marker.mark(issued.variants, typed):
        assert [mark.verdict for mark in marks] == ["wrong", *[FOLLOWS] * 3]


def test_a_small_difference_of_carried_answers_is_followed(with_fit):
    issued = with_fit(
        ["b1", "b0", {"ask": "prediction", "at": 41}], b0=-5, b1=0.22, sigma2=0.1, x=range(34, 42)
    )
    assert issued.verdicts(b1="-1.03", b0="42.7", prediction="0.470")[-1] == FOLLOWS


def test_a_wrong_diagnosis_after_a_slip_is_marked(issue):
    data = {"n": 60, "fault": ["curved", "none"]}
    issued = issue(data=data, show=["file"], parts=["b1", "failed_assumption"])
    wrong = "A" if issued.key["failed_assumption"] != 1 else "B"
    assert issued.verdicts(b1="5", failed_assumption=wrong) == ["wrong", "wrong"]
