"""A p-value given as a bound, which is right only if it is true and no looser than the floor."""

import pytest
from scipy import special

RIGHT, WRONG = "correct", "wrong"


@pytest.fixture
def with_p(with_fit):
    def issue(p, **keys):
        # For x from 1 to 20, Sxx is 665.
        slope = -special.stdtrit(18, p / 2) / 665**0.5
        return with_fit(["p_b1"], n=20, b1=slope, sigma2=1, show=["file"], **keys)

    return issue


def test_a_bound_at_the_p_value_is_not_the_p_value(with_p):
    assert with_p(0.032).verdict_of_each("p_b1", "0.0320", "< 0.0320") == [RIGHT, WRONG]


@pytest.mark.parametrize(("keys", "floor"), [({}, 0.001), ({"p_floor": 0.01}, 0.01)])
def test_a_true_bound_may_be_as_loose_as_the_floor_and_no_looser(with_p, keys, floor):
    assert with_p(1e-5, **keys).verdict_of_each("p_b1", f"< {floor}", f"< {1.1 * floor:g}") == [RIGHT, WRONG]


@pytest.mark.parametrize(("p", "verdict"), [(0.00045, RIGHT), (0.00055, WRONG)])
def test_three_zeros_are_right_only_if_the_p_value_rounds_to_them(with_p, p, verdict):
    assert with_p(p).verdicts(p_b1="0.000") == [verdict]


@pytest.mark.parametrize(("p", "verdict"), [(2.15e-16, RIGHT), (2.4e-16, WRONG)])
def test_the_bound_that_r_prints_is_right_wherever_r_prints_it(with_p, p, verdict):
    # R prints <2e-16 for anything below the machine epsilon, 2.22e-16.
    assert with_p(p).verdicts(p_b1="<2e-16") == [verdict]


def test_a_bound_answers_nothing_but_a_p_value(with_fit):
    # The line explains 0.02² × 42 = 0.0168 of 54.0168.
    issued = with_fit(["r2"], b1=0.02)
    assert issued.verdict_of_each("r2", "0.000311", "< 0.001") == [RIGHT, WRONG]
