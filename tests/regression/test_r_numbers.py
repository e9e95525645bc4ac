import math

import pytest

from grader.regression.r_numbers import format_p_values, format_together, round_to_largest, stars


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ([1.5, -20], ["  1.5", "-20.0"]),
        ([1234.56, 0.5], ["1234.6", "   0.5"]),
        ([100000], ["1e+05"]),
        ([99996], ["99996"]),
        ([0.0001], ["1e-04"]),
        ([0.00012], ["0.00012"]),
        ([1e-100, 25], ["1.0e-100", " 2.5e+01"]),
        ([-0.0, 2], ["0", "2"]),
        ([-math.inf, math.nan, 1], ["-Inf", " NaN", "   1"]),
    ],
)
def test_a_group_shares_the_narrower_notation(numbers, expected):
    assert format_together(numbers, 4) == expected


@pytest.mark.parametrize(
    ("p_values", "digits", "expected"),
    [
        ([0.0123, 1.49e-12], 3, ["0.0123", "1.49e-12"]),
        ([0.0, 0.216], 3, ["<2e-16", "0.216"]),
        ([0.0, 0.00216], 3, ["< 2e-16", "0.00216"]),
        ([1e-20], 4, ["< 2.2e-16"]),
    ],
)
def test_p_values(p_values, digits, expected):
    assert format_p_values(p_values, digits) == expected


def test_noise_beside_a_larger_number_becomes_zero():
    assert round_to_largest([1.8391234, 1e-16], 5) == [1.83912, 0]


def test_a_p_value_on_a_limit_gets_the_stronger_mark():
    assert [stars(p) for p in (0.001, 0.01, 0.05, 0.1, 0.11)] == ["***", "**", "*", ".", ""]
