"""A wrong answer is given the name of what went wrong, and of nothing else."""

EARLY = ("rounded-too-early",)
BABIES = {"b0": -5.1062, "b1": 0.2243, "sigma2": 0.14, "x": range(34, 42)}


def test_too_few_digits_means_a_correct_rounding(with_fit):
    issued = with_fit(["b1"], **BABIES)
    assert issued.marks(b1="0.22")["b1"].mistakes == ("too-few-digits",)
    assert "too-few-digits" not in issued.marks(b1="0.23")["b1"].mistakes


def test_a_slip_that_lands_near_an_early_rounding_is_not_called_one(with_fit):
    issued, early = with_fit([{"ask": "prediction", "at": 60}], **BABIES), -5.11 + 0.22 * 60
    assert issued.marks(prediction=f"{early:.3g}")["prediction"].mistakes == EARLY
    assert issued.marks(prediction=f"{early - 0.04:.3g}")["prediction"].mistakes == ()


def test_early_rounding_is_recognised_on_a_route_that_is_not_the_taught_one(with_fit):
    # σ̂ is 1.449, and the student divides 1.4 by the root of Sxx.
    assert with_fit(["se_b1"], sigma2=2.1).marks(se_b1=f"{1.4 / 42**0.5:.3g}")["se_b1"].mistakes == EARLY


def test_early_rounding_must_explain_the_whole_of_an_equation(with_fit):
    # The means are 37.5 and 3.305, so a slope of 0.22 gives an intercept of −4.945.
    issued, texts = with_fit(["equation"], **BABIES), ("y = -4.945 + 0.224x", "y = -4.50 + 0.224x")
    assert [issued.marks(equation=text)["equation"].mistakes for text in texts] == [EARLY, ()]


def test_a_wrong_slope_is_named_in_an_equation_whose_intercept_follows_from_it(with_fit):
    # Sxy is 84, Syy is 222, and the means are 4.5 and 14.
    slope = 84 / 222
    mark = with_fit(["equation"]).marks(equation=f"y = {14 - slope * 4.5:.3g} + {slope:.3g}x")["equation"]
    assert (mark.verdict, mark.mistakes) == ("wrong", ("x-on-y",))


def test_a_positive_correlation_is_never_said_to_have_lost_its_sign(with_fit):
    # r is 84 / √(42 × 222) = 0.86992.
    mark = with_fit([{"ask": "r", "tolerance": {"absolute": 0.00001}}]).marks(r="0.870")["r"]
    assert (mark.verdict, mark.mistakes) == ("wrong", ())
    assert "outside the tolerance" in mark.reason


def test_a_right_width_round_a_rounded_centre_is_early_rounding(with_fit):
    # t is 2.447 and the slope's standard error is √(0.01 / 42), so the half-width is 0.03776.
    issued = with_fit(["ci_b1"], b1=0.2243, sigma2=0.01)
    assert issued.marks(ci_b1="0.22 ± 0.0378")["ci_b1"].mistakes == ("rounded-too-early",)
    assert issued.marks(ci_b1="0.231 ± 0.0378")["ci_b1"].mistakes == ()
