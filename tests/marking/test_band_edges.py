"""Answers just inside and just outside what the rule on the sheet allows.

Unless a test says otherwise, x is 1 to 8, the line is 5 + 2x, Sxx is 42 and σ̂² is 9.
"""

from itertools import product

import numpy as np
import pytest

RIGHT, WRONG = "correct", "wrong"


def test_an_answer_closer_than_the_rounded_key_is_right(with_fit):
    issued = with_fit(["b1"], b1=1.203, show=["file"])
    assert issued.verdict_of_each("b1", "1.20", "1.2055", "1.22") == [RIGHT, RIGHT, WRONG]


def test_a_count_must_be_exact(with_fit):
    assert with_fit(["df"]).verdict_of_each("df", "6", "6.0", "6.004") == [RIGHT, RIGHT, WRONG]


def test_a_critical_value_may_have_either_sign(with_fit):
    verdicts = with_fit(["t_critical"]).verdict_of_each("t_critical", "2.447", "-2.447", "±2.447", "-1.943")
    assert verdicts == [RIGHT, RIGHT, RIGHT, WRONG]


@pytest.mark.parametrize(("df", "own_row", "row_before"), [(40, "2.021", "2.042"), (200, "1.972", "2.000")])
def test_another_row_of_the_t_table_is_wrong_where_no_row_is_missing(with_fit, df, own_row, row_before):
    issued = with_fit(["t_critical"], n=df + 2, show=["sums"])
    assert issued.verdict_of_each("t_critical", own_row, row_before) == [RIGHT, WRONG]


def test_latitude_in_an_intervals_centre_does_not_excuse_its_width(with_fit):
    # So far from x = 0, rounding the coefficients moves the centre by more than this error moves the ends.
    parts = ["b1", "b0", {"ask": "ci_mean", "at": 104}]
    issued = with_fit(parts, x=range(101, 109), b0=-195.4, b1=2.004, show=["file"])
    centre, half = -195.4 + 2.004 * 104, 2.447 * 3 * (1 / 8 + 0.5**2 / 42) ** 0.5
    texts = (f"{centre:.4g} ± {half * factor:.4g}" for factor in (1, 1.06))
    assert issued.verdict_of_each("ci_mean", *texts) == [RIGHT, WRONG]


def test_latitude_in_an_intervals_width_does_not_excuse_its_centre(with_fit):
    # The standard error is 40, and with 38 degrees of freedom t may be anything from 2.021 to 2.042.
    issued = with_fit(["ci_b1"], n=40, b1=0.5, sigma2=40**2 * 5330)
    assert issued.verdict_of_each("ci_b1", "0.5 ± 81.3", "0.75 ± 81.3") == [RIGHT, WRONG]


def test_a_mean_that_the_sheet_says_not_to_round_is_not_rounded(with_fit):
    # The mean of x is 104.625, or 104.6 to four figures.
    part = {"id": "gap", "question": "How far is 105 above the mean of x?", "formula": "105 - xbar"}
    issued = with_fit([part], x=[101, 102, 103, 104, 105, 106, 107, 109])
    assert issued.verdict_of_each("gap", "0.375", "0.400") == [RIGHT, WRONG]


def test_the_logarithm_of_a_stated_x_may_be_rounded_like_other_working(on_data):
    logs = np.arange(7.0, 12)
    y = -9.5 + 0.99 * logs + np.array([1, -2, 0, 2, -1]) / 10
    parts = [{"ask": "prediction", "at": 22130}]
    issued = on_data(np.exp(logs), y, parts, x_keys={"transform": "log"}, show=["file"])
    # ln 22130 is 10.0047, and 10.00 to four figures.
    assert issued.verdict_of_each("prediction", "0.405", "0.400", "0.390") == [RIGHT, RIGHT, WRONG]


def test_fitted_values_may_be_rounded_on_the_way_to_the_residuals(on_data):
    x = np.arange(1, 9)
    # These residuals leave the line as it is. Four figures round its values to whole numbers.
    y = 1000 + 2.4 * x + np.array([12, 0, 0, -24, 0, 0, 12, 0])
    issued = on_data(x, y, ["rss"])
    fitted = [float(f"{1000 + 2.4 * each:.{issued.question['rss'].figures + 1}g}") for each in x]
    assert issued.verdicts(rss=f"{((y - fitted) ** 2).sum():.5g}") == [RIGHT]


def test_the_slope_may_come_from_the_correlation_as_reported(with_fit):
    # r is 0.10449, so its third figure moves the slope by nearly half a percent.
    syy = 9**2 * 42 / 0.10449**2
    issued = with_fit(["r", "b1"], b1=9, sigma2=(syy - 9**2 * 42) / 6)
    assert issued.verdicts(r="0.104", b1=f"{0.104 * (syy / 42) ** 0.5:.3g}") == [RIGHT, RIGHT]


def test_the_digits_that_r_prints_do_not_let_a_wrong_divisor_in(with_fit):
    # R prints σ̂ as 1.234, whose square is further from σ̂² than RSS / (n − 1) is.
    sigma2 = 1.2344**2
    issued = with_fit(["sigma2"], n=2000, b1=0.002, sigma2=sigma2, show=["file"])
    texts = (f"{sigma2 * 1998 / divisor:.7g}" for divisor in (1998, 1999))
    assert issued.verdict_of_each("sigma2", *texts) == [RIGHT, WRONG]


def test_a_formula_grouped_in_another_way_may_round_at_its_own_steps(with_fit):
    # The slope is 9. A calculator shows r = 0.219464, and standard deviations of 100.451 and 2.44949.
    issued = with_fit(["b1"], b1=9, sigma2=(7 * 100.451**2 - 9**2 * 42) / 6)
    assert issued.verdicts(b1=f"{0.2195 * 100.5 / 2.449:.4g}") == [RIGHT]


def test_the_slope_as_reported_may_be_squared_for_the_residual_sum(with_fit):
    # Syy is 2.004² × 42 + 6 × 9.036, and (Syy − 2.00² × 42) / 6 = 9.148.
    issued = with_fit(["b1", "sigma2"], b1=2.004, sigma2=9.036)
    assert issued.verdicts(b1="2.00", sigma2="9.15") == [RIGHT, RIGHT]


@pytest.mark.parametrize("beta0", [[15, 20], [-62, -58]])
def test_fitted_values_far_from_zero_may_be_rounded_under_the_usual_rule(issue, beta0):
    data = {"n": 12, "x": {"name": "u", "range": [155, 190], "decimals": 0}, "beta0": beta0, "sigma": 4}
    data |= {"y": {"name": "v", "decimals": 0}, "beta1": [0.88, 0.92]}
    rounded = np.vectorize(lambda value, figures: float(f"{value:.{figures}g}"))
    for variant in issue(100, data=data, parts=["b1", "b0", "sigma2"]).variants:
        x, y, question = np.array(variant.x), np.array(variant.y), variant.questions[2]
        assert question.figures == 3
        for figures, of_product in product((3, 4, 12), (4, 12)):
            b1, b0 = rounded(np.polyfit(x, y, 1), figures)
            residuals = y - rounded(b0 + rounded(b1 * x, of_product), 4)
            assert question.band[0][0] <= rounded(residuals @ residuals / 10, 3) <= question.band[0][1]
