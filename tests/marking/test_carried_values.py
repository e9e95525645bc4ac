"""What follows from a student's own answers, and what does not.

Unless a test says otherwise, x is 1 to 8, the line is 5 + 2x, Sxx is 42, Sxy is 84, Syy is 222 and σ̂² is 9.
"""

import numpy as np
import pytest

import grader

RIGHT, WRONG, FOLLOWS = "correct", "wrong", "follow-through"
REJECT, KEEP = 0, 1


def conclusion(issued, option):
    return "AB"[issued.question["conclusion"].order.index(option)]


def test_a_wrong_value_may_be_carried_with_more_digits_than_were_written(with_fit):
    assert with_fit(["b1", "b0"]).verdicts(b1="3.00", b0=f"{14 - 3.004 * 4.5:.3g}") == [WRONG, FOLLOWS]


def test_an_intercept_of_zero_is_carried_like_any_other(with_fit):
    issued = with_fit(["b0", {"ask": "prediction", "at": 7}])
    assert issued.verdicts(b0="0", prediction="14.0") == [WRONG, FOLLOWS]


def test_an_impossible_value_is_not_carried_even_to_a_possible_one(with_fit):
    assert with_fit(["sigma", "sigma2"]).verdicts(sigma="-4", sigma2="16") == [WRONG, WRONG]


def test_a_slip_is_not_carried_past_a_right_answer(with_fit):
    # A slope of 1.5 leads to σ̂² = (222 − 1.5 × 84) / 6 = 16.
    issued = with_fit(["b1", "sigma2", "sigma"])
    assert issued.verdicts(b1="1.5", sigma="4") == [WRONG, FOLLOWS]
    assert issued.verdicts(b1="1.5", sigma2="9", sigma="4") == [WRONG, RIGHT, WRONG]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        # Sxx is taken to be 48.
        ({"b1": "1.75", "sigma2": "12.5"}, {"se_b1": f"{(12.5 / 48) ** 0.5:.3f}"}),
        # The slope is taken to be 3.
        ({"b0": "0.5"}, {"prediction": "21.5"}),
        # σ̂² is taken to be 16.
        ({"se_b1": "0.617"}, {"ci_mean": f"19 ± {2.447 * (16 * (1 / 8 + 2.5**2 / 42)) ** 0.5:.3g}"}),
        # The slope's standard error is taken to be 0.8.
        ({"t_b1": "2.50"}, {"ci_b1": f"2 ± {2.447 * 0.8:.3g}"}),
    ],
)
def test_a_value_that_is_not_asked_is_recovered_from_the_answer_that_used_it(with_fit, first, second):
    parts = [{"ask": name, "at": 7} if name in ("prediction", "ci_mean") else name for name in first | second]
    assert with_fit(parts).verdicts(**first, **second)[-1] == FOLLOWS


def test_a_tolerance_applies_round_the_carried_value(with_fit):
    # A slope of 3 leads to an intercept of 0.5.
    issued = with_fit(["b1", {"ask": "b0", "tolerance": {"absolute": 0.2}}])
    assert [issued.verdicts(b1="3", b0=text)[1] for text in ("0.68", "0.78")] == [FOLLOWS, WRONG]


def test_an_interval_must_follow_in_its_centre_as_well_as_its_width(with_fit):
    issued, half = with_fit(["sigma2", "ci_b1"]), 2.447 * (16 / 42) ** 0.5
    verdicts = [issued.verdicts(sigma2="16", ci_b1=f"{centre} ± {half:.3g}")[1] for centre in (2, 5)]
    assert verdicts == [FOLLOWS, WRONG]


def test_a_conclusion_that_contradicts_the_students_own_p_value_is_wrong(with_fit):
    issued = with_fit(["p_b1", "conclusion"])
    assert issued.verdicts(p_b1="0.02", conclusion=conclusion(issued, KEEP)) == [WRONG, WRONG]


def test_a_conclusion_follows_from_a_p_value_that_is_far_too_small(with_fit):
    issued = with_fit(["p_b1", "conclusion"], b1=0.4)
    assert issued.verdicts(p_b1="0.0002", conclusion=conclusion(issued, REJECT)) == [WRONG, FOLLOWS]


@pytest.mark.parametrize(("slope", "verdict"), [("2.2", WRONG), ("1.0", FOLLOWS)])
def test_a_wrong_slope_excuses_only_the_conclusion_that_it_leads_to(with_fit, slope, verdict):
    # With RSS = 222 − 84 × slope, t is 5.7 or 1.4, and the critical value is 2.447.
    issued = with_fit(["b1", "conclusion"], x=range(101, 109))
    assert issued.verdicts(b1=slope, conclusion=conclusion(issued, KEEP)) == [WRONG, verdict]


def test_a_slip_that_a_short_answer_hides_is_carried_to_a_part_with_more_figures(with_fit):
    # With 185 points Sxx is 527,620 and t is 1.97301. Dividing by n − 1 leaves the standard error at 0.00193.
    issued = with_fit(["sigma2", "se_b1", "ci_b1"], n=185, b1=0.02, sigma2=1.9735, show=["file"])
    variance = 1.9735 * 183 / 184
    interval = f"0.02 ± {1.97301 * (variance / 527_620) ** 0.5:.5g}"
    verdicts = issued.verdicts(sigma2=f"{variance:.5g}", se_b1="0.00193", ci_b1=interval)
    assert verdicts == [WRONG, RIGHT, FOLLOWS]


def test_a_rightly_rounded_mean_may_be_reused_but_excuses_no_mistake(on_data):
    # The means are 14.444 and 47.778.
    x, y = [10, 11, 12, 13, 14, 15, 17, 18, 20], [26, 28, 54, 34, 36, 56, 70, 52, 74]
    fit, issued = grader.solve(x, y), on_data(x, y, ["xbar", "ybar", "b1", "b0", "sigma2"])
    means = {"xbar": "14.4", "ybar": "47.8"}
    reused = issued.marks(**means, b1=f"{fit.b1:.3g}", b0=f"{47.8 - round(fit.b1, 2) * 14.4:.4g}")["b0"]
    assert reused.points == 1 and "slip" not in reused.reason
    by_shortcut = (np.dot(x, y) - 9 * 14.4 * 47.8) / (np.dot(x, x) - 9 * 14.4**2)
    for part, value in (("sigma2", fit.rss / 8), ("b1", (fit.b1 + by_shortcut) / 2), ("b1", fit.b1 * 1.03)):
        assert issued.marks(**means, **{part: f"{value:.3g}"})[part].verdict == "wrong", value


def test_a_slip_is_followed_through_an_answer_that_rounds_into_its_band(with_fit):
    n, sxx = 185, 185 * (185**2 - 1) / 12
    true_se = 0.15149
    issued = with_fit(["sigma2", "se_b1", "t_b1"], n=n, b1=6, sigma2=true_se**2 * sxx, show=["file"])
    se = true_se * (183 / 185) ** 0.5
    typed = {"sigma2": f"{se**2 * sxx:.6g}", "se_b1": f"{se:.3g}", "t_b1": f"{6 / se:.5g}"}
    assert issued.verdicts(**typed) == ["wrong", "correct", "follow-through"]


def test_a_known_mistake_is_followed_however_small_its_result(with_fit):
    issued = with_fit(["b1", "b0"], b0=500, b1=50, sigma2=900)
    x_on_y = 50 * 42 / (50**2 * 42 + 6 * 900)
    typed = {"b1": f"{x_on_y:.3g}", "b0": f"{725 - x_on_y * 4.5:.3g}"}
    assert issued.verdicts(**typed) == ["wrong", "follow-through"]


def test_a_slip_in_a_mean_excuses_few_guesses_once_the_slope_is_known(issue):
    data = {"x": {"name": "u", "range": [34, 42], "decimals": 0}, "y": {"name": "v", "decimals": 2}}
    data |= {"beta0": -5, "beta1": 0.22, "sigma": 0.3}
    issued = issue(200, data=data, parts=["xbar", "b1", "b0", "sigma2"])
    random, typed = np.random.default_rng(0), []
    for variant in issued.variants:
        fit = grader.solve(variant.x, variant.y)
        xbar = fit.xbar * random.uniform(0.9, 0.98)
        values = (xbar, fit.b1, fit.ybar - fit.b1 * xbar, fit.sigma2 * random.uniform(0.5, 1.5))
        typed.append({part: f"{value:.3g}" for part, value in zip(issued.key, values, strict=True)})
    marks = issued.marker.mark(issued.variants, typed)
    assert {each[2].verdict for each in marks} == {FOLLOWS}
    assert sum(each[3].verdict == FOLLOWS for each in marks) <= 10


@pytest.mark.parametrize("ybar", [16.26, 16.3, 16.34])
def test_a_slip_in_a_mean_is_followed_where_it_all_but_cancels_a_sum(with_fit, ybar):
    issued, sxy = with_fit(["ybar", "sxy"]), 84 - 8 * 4.5 * (ybar - 14)
    assert issued.verdicts(ybar="16.3", sxy=f"{sxy:.3g}") == [WRONG, FOLLOWS]
    assert issued.verdicts(ybar="16.3", sxy="12.0") == [WRONG, WRONG]


def test_a_slip_in_a_mean_does_not_excuse_a_wrong_divisor_after_a_right_rss(issue):
    data = {"x": {"name": "u", "range": [4, 34], "decimals": 0}, "beta1": [-0.9, -0.6], "sigma": [3, 4]}
    issued, typed = issue(150, data=data, parts=["xbar", "b1", "rss", "sigma2"]), []
    for variant in issued.variants:
        fit = grader.solve(variant.x, variant.y)
        values = (fit.xbar * 0.97, fit.b1, fit.rss, round(fit.rss) / 9)
        typed.append({part: f"{value:.3g}" for part, value in zip(issued.key, values, strict=True)})
    assert {marks[3].verdict for marks in issued.marker.mark(issued.variants, typed)} == {WRONG}


def test_digits_held_back_from_a_mean_excuse_only_a_far_answer_that_is_no_known_mistake(with_fit):
    # With ȳ held as 15.04, Σxy − n·x̄·ȳ is 46.56. The slope of 2 is from a calculator.
    issued, given = with_fit(["ybar", "b1", "sigma2"]), {"ybar": "15.0", "b1": "2.00"}
    far = f"{(222 - 46.56**2 / 42) / 6:.3g}"
    assert issued.verdicts(**given, sigma2=far)[2] == FOLLOWS
    # With ȳ held as 14.12 it is 79.68, which leads to an answer that could as well be a guess.
    near = f"{(222 - 79.68**2 / 42) / 6:.3g}"
    assert issued.verdicts(ybar="14.1", b1="2.00", sigma2=near)[2] == WRONG
    # With ȳ held as 15.32 it leads to 31.7, which is also the variance of y.
    assert issued.verdicts(ybar="15.3", b1="2.00", sigma2="31.7")[2] == WRONG
