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
    assert "not as small" in middling.marks(p_b1="<0.001")["p_b1"].reason


def test_a_count_is_never_said_to_be_rounded_too_far(with_fit):
    assert with_fit(["df"], n=10).marks(df="10")["df"].mistakes == ("df-n",)
    assert with_fit(["df"], n=14).marks(df="10")["df"].mistakes == ()


def test_r2_can_come_from_the_students_own_anova_table(with_fit):
    # Syy is 10,449 and the regression explains 2,055; with R² blank, Syy is itself found by way of R².
    keys = {"n": 40, "b1": (2055.1 / 5330) ** 0.5, "sigma2": (10449 - 2055.1) / 38}
    issued = with_fit(["anova_table", "r2"], **keys, show=["r-output"], blank=["r2"])
    assert issued.verdict_of_each("r2", f"{2060 / 10400:.4f}", "0.22") == ["correct", "wrong"]


def test_an_error_is_not_added_up_round_a_circle_of_routes(issue):
    keys = {"data": {"n": 25, "sigma": 2}, "show": ["r-output", "anova"], "blank": ["rss", "t_b1"]}
    issued = issue(20, **keys, parts=["anova_table", "r2"])
    widths = [
        (q.band[0][1] - q.band[0][0]) / q.key[0] for each in issued.variants for q in each.questions[-1:]
    ]
    assert max(widths) < 0.04


def test_an_answer_has_the_figures_of_the_parts_that_reuse_it(issue):
    issued = issue(data={"n": 185}, show=["sums"], parts=["df", "sxx", "b1", "sigma2", "xbar"])
    figures = {name: question.figures for name, question in issued.question.items()}
    assert figures["sxx"] >= figures["b1"] >= figures["sigma2"] > figures["xbar"] == 3


@pytest.mark.parametrize("n", [8, 14])
def test_by_hand_a_wrong_divisor_is_caught_however_the_student_rounds(issue, n):
    years = {"name": "year", "range": [1990, 2020], "decimals": 0}
    data = {"n": n, "x": years, "y": {"name": "v", "decimals": 1}, "beta0": -2400, "beta1": 1.234, "sigma": 8}
    for variant in issue(30, data=data, parts=["b1", "b0", "sigma2"]).variants:
        question = variant.questions[2]
        x, y = np.array(variant.x), np.array(variant.y)
        b1, b0 = (float(f"{each.key[0]:.{each.figures}g}") for each in variant.questions[:2])
        for intercept in (b0, y.mean() - b1 * x.mean()):
            rss, ((low, high),) = ((y - intercept - b1 * x) ** 2).sum(), question.band
            assert low <= rss / (n - 2) <= high
            assert rss / (n - 1) < low


def test_a_printed_value_is_not_rebuilt_by_a_long_way_round(issue):
    keys = {"data": {"n": 40, "sigma": 1.2}, "show": ["r-output", "anova"]}
    for variant in issue(20, **keys, parts=["rss", "sigma2", "f"]).variants:
        (key,), ((low, high),) = variant.questions[2].key, variant.questions[2].band
        assert high - low < 0.03 * key


def test_extra_figures_are_insisted_on_only_where_a_mistake_is_near(with_fit):
    issued = with_fit(["b1", "sigma2"], n=400, b1=0.12345, sigma2=1.2345, show=["sums"])
    assert min(question.figures for question in issued.question.values()) > 3
    assert issued.verdict_of_each("b1", "0.123") == ["wrong"]  # a slope with mixed divisors is 0.1231
    issued = with_fit(["b1", "sigma2"], n=60, b1=0.12345, sigma2=1.2345, show=["sums"])
    assert min(question.figures for question in issued.question.values()) > 3
    assert issued.verdict_of_each("b1", "0.123", "0.12", "0.125") == ["correct", "wrong", "wrong"]


def test_a_prediction_from_calendar_years_has_a_useful_band(with_fit):
    issued = with_fit(
        ["b1", "b0", {"ask": "prediction", "at": 1955}],
        **{"b0": -1335.1, "b1": 0.7165, "sigma2": 0.7, "x": range(1947, 1963), "show": ["file"]},
    )
    assert issued.verdict_of_each("prediction", "65.66", "67.6") == ["correct", "wrong"]


def test_a_printed_r2_is_not_rebuilt_from_r_on_the_way_to_the_total(issue):
    keys = {"data": {"n": 60, "sigma": 2}, "show": ["r-output", "anova"], "blank": ["ss_regression"]}
    question = issue(**keys, parts=["ss_regression", "r", "syy"]).question["syy"]
    assert question.figures == 3 and np.ptp(question.band) < 0.02 * question.key[0]
