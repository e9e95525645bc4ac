from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal

import numpy as np
import pytest

from grader.regression.formula import Exact, parse
from grader.regression.rounding import Range, Rounded, kept, outward, to_figures
from grader.regression.samples import Samples

RANDOM = np.random.default_rng(0)
VALUES = RANDOM.normal(size=300) * 10.0 ** RANDOM.integers(-30, 30, 300)
ONE = Samples.of([([1, 2, 3], [1, 2, 4])])


def span(low, high):
    return Range(np.array([float(low)]), np.array([float(high)]))


def in_decimal(value, figures, rounding=ROUND_HALF_UP):
    return float(Context(figures, rounding).create_decimal(Decimal(repr(float(value)))))


@pytest.mark.parametrize("figures", [1, 3, 7])
def test_rounding_agrees_with_decimal_arithmetic(figures):
    assert to_figures(VALUES, figures).tolist() == [in_decimal(value, figures) for value in VALUES]


def test_half_way_values_round_away_from_zero():
    assert to_figures(np.array([2.675, -2.675, 0.0, 999.5]), 3).tolist() == [2.68, -2.68, 0, 1000]


@pytest.mark.parametrize("figures", [2, 4])
def test_kept_holds_every_finer_rounding_of_every_value_inside(figures):
    ends = np.sort([VALUES, VALUES * 1.0003], axis=0)
    reach = kept(Range(*ends), figures).widened(1e-13 * np.abs(VALUES))
    for share in (0, 0.3, 0.6, 1):
        for count in range(figures, figures + 4):
            for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
                inside = ends[0] + share * (ends[1] - ends[0])
                assert reach.holds(np.array([in_decimal(value, count, rounding) for value in inside])).all()


@pytest.mark.parametrize(("value", "ends"), [(2.675, (2.67, 2.68)), (2.5, (2.5, 2.5)), (0, (0, 0))])
def test_kept_adds_nothing_that_rounding_cannot_reach(value, ends):
    assert np.ravel(kept(span(value, value), 3)) == pytest.approx(ends, abs=1e-12)


def test_outward_gives_short_decimals_that_hold_the_range():
    assert np.ravel(outward(span(-0.12341, 7.6541), 4)).tolist() == [-0.1235, 7.655]


@pytest.mark.parametrize("text", ["a * b - a / 7", "(a - b)^2", "abs(a) / (b + 9)", "exp(-a) + sqrt(b + 5)"])
def test_a_range_holds_the_result_for_any_inputs_inside(text):
    inputs = {"a": span(-1.5, 2.5), "b": span(-4, 3)}
    reach = parse(text).evaluate(Rounded(ONE, 4), inputs.__getitem__)
    points = {name: RANDOM.uniform(*ends, 500) for name, ends in inputs.items()}
    assert reach.holds(parse(text).evaluate(Exact(ONE), points.__getitem__)).all()


@pytest.mark.parametrize(
    ("divisor", "ends"),
    [
        ((-1, 1), (-np.inf, np.inf)),
        ((0.0, 2), (0.5, np.inf)),
        ((-0.0, 2), (0.5, np.inf)),
        ((-2, 0.0), (-np.inf, -0.5)),
    ],
)
def test_dividing_by_a_range_that_reaches_zero(divisor, ends):
    assert tuple(np.ravel(parse("1 / a").evaluate(Rounded(ONE, None), lambda _: span(*divisor)))) == ends
