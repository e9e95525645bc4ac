import numpy as np
import pytest

from grader.audit import simulated_answers

AT = {"at": 30}
NUMBERS = [
    "sxy",
    "b1",
    "b0",
    {"ask": "prediction", **AT},
    "rss",
    "sigma2",
    "r",
    "r2",
    "se_b1",
    "t_b1",
    "p_b1",
]
PAIRS = ["equation", "ci_b1", {"ask": "prediction_interval", **AT}]


def typed_key(question, kind, figures):
    numbers = [f"{number:.{figures - 1}e}" for number in question.key]
    if kind == "equation":
        return "y = {} + {}*x".format(*numbers).replace("+ -", "- ")
    return f"({', '.join(numbers)})" if kind == "interval" else numbers[0]


@pytest.mark.parametrize("figures", [2, 3, 4])
@pytest.mark.parametrize("show", ["table", "file"])
def test_the_key_passes_to_any_number_of_figures_from_those_asked(issue, show, figures):
    issued = issue(30, parts=NUMBERS + PAIRS, show=[show], figures=figures)
    for extra in (0, 1, 6):
        typed = [
            {
                each.id: typed_key(each, task.kind, each.figures + extra)
                for task, each in zip(issued.blueprint.tasks, variant.questions, strict=True)
            }
            for variant in issued.variants
        ]
        assert {mark.verdict for marks in issued.marker.mark(issued.variants, typed) for mark in marks} == {
            "correct"
        }


@pytest.mark.parametrize("seed", range(4))
def test_negating_y_changes_no_verdict(on_data, seed):
    randomness = np.random.default_rng(seed)
    x = np.sort(randomness.integers(5, 45, 9))
    y = np.round(20 + 0.8 * x + randomness.normal(0, 6, 9), 1)
    rising, falling = on_data(x, y, NUMBERS), on_data(x, -y, NUMBERS)
    seen = set()
    for _ in range(12):
        values = {
            name: key * randomness.choice([1, 1.002, 0.996, 0.98, 0.8]) for name, key in rising.key.items()
        }
        mirrored = {
            name: value * np.sign(rising.key[name] * falling.key[name]) for name, value in values.items()
        }
        verdicts = rising.verdicts(**{name: f"{value:.3g}" for name, value in values.items()})
        assert falling.verdicts(**{name: f"{value:.3g}" for name, value in mirrored.items()}) == verdicts
        seen.update(verdicts)
    assert seen >= {"correct", "wrong"}


@pytest.mark.parametrize("factor", [0.97, 1.03])
def test_a_slope_three_percent_off_is_wrong(issue, factor):
    issued = issue(200, parts=NUMBERS)
    typed = [{"b1": f"{variant.questions[1].key[0] * factor:.4g}"} for variant in issued.variants]
    assert {marks[1].verdict for marks in issued.marker.mark(issued.variants, typed)} == {"wrong"}


def test_every_mark_has_a_reason_and_points_within_its_limits(issue):
    issued = issue(100, parts=[*NUMBERS, *PAIRS, "conclusion"])
    typed = simulated_answers(issued.blueprint, issued.variants, mistaken=0.3)
    marks = [mark for each in issued.marker.mark(issued.variants, typed) for mark in each]
    assert all(mark.reason and 0 <= mark.points <= mark.max_points for mark in marks)


def test_a_mistake_is_named_and_can_earn_partial_credit(with_fit):
    issued = with_fit([{"ask": "sigma2", "points": 2, "credit": {"divide-by-n": 0.5}}])
    mark = issued.marks(sigma2="6.75")["sigma2"]
    assert (mark.verdict, mark.mistakes, mark.points) == ("wrong", ("divide-by-n",), 1)
    assert "divisor" in mark.reason


def test_several_matches_get_a_neutral_hint(with_fit):
    mark = with_fit(["b1"], b0=-2, b1=2).marks(b1="-2")["b1"]
    assert set(mark.mistakes) == {"intercept-as-slope", "sign-lost"}
    assert "More than one" in mark.reason


def test_rounding_has_its_own_diagnoses(with_fit):
    issued = with_fit(
        ["b1", {"ask": "prediction", "at": 41}], b0=-5.1062, b1=0.2243, sigma2=0.14, x=range(34, 42)
    )
    assert issued.marks(b1="0.22")["b1"].mistakes == ("too-few-digits",)
    assert issued.marks(prediction="3.91")["prediction"].mistakes == ("rounded-too-early",)
    assert issued.marks(prediction="4.55")["prediction"].mistakes == ()


def test_an_interval_is_judged_by_centre_and_half_width(with_fit):
    issued = with_fit(["ci_b1"])
    assert issued.verdict_of_each("ci_b1", "(0.867, 3.13)", "2 ± 1.13") == ["correct"] * 2
    assert "its width is not" in issued.marks(ci_b1="2 ± 1.6")["ci_b1"].reason
    assert "its centre is not" in issued.marks(ci_b1="2.4 ± 1.13")["ci_b1"].reason
    assert issued.marks(ci_b1="(1.093, 2.907)")["ci_b1"].mistakes[0] == "z-for-t"


def test_a_bound_must_be_true_and_tight(with_fit):
    tiny, middling = with_fit(["p_b1"], sigma2=0.5), with_fit(["p_b1"])
    assert (
        tiny.verdict_of_each("p_b1", "p < .001", "0.000", "<0.05", "<2e-16")
        == ["correct"] * 2 + ["wrong"] * 2
    )
    assert "not below" in middling.marks(p_b1="<0.001")["p_b1"].reason
