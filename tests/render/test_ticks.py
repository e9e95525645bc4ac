import numpy as np
import pytest

from grader.render.ticks import round_axes


@pytest.mark.parametrize(
    ("low", "high", "whole", "labels"),
    [
        (34, 42, True, "34 36 38 40 42"),
        (2019, 2021, True, "2019 2020 2021"),
        (-0.3, 0.3, False, "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3"),
        (0, 4e-9, False, "0 1e−9 2e−9 3e−9 4e−9"),
        (1e9, 3e9, True, "1.0e9 1.5e9 2.0e9 2.5e9 3.0e9"),
        (1_700_000_001, 1_700_000_003, True, "1700000001 1700000002 1700000003"),
        (5, 5, True, "4 5 6"),
        (0.3, 0.1 + 0.2, False, "0.27 0.28 0.29 0.30 0.31 0.32 0.33"),
    ],
)
def test_labels(low, high, whole, labels):
    assert " ".join(next(round_axes(low, high, whole=whole)).labels) == labels


def test_every_axis_holds_the_data_and_is_labelled_truly():
    rng = np.random.default_rng(3)
    for _ in range(1000):
        low = rng.normal() * 10 ** rng.uniform(-30, 30)
        high = low + abs(low) * 10 ** rng.uniform(-17, 3)
        axes = list(round_axes(low, high))
        assert axes
        for axis in axes:
            assert axis.low <= low <= high <= axis.high
            assert 2 <= len(set(axis.ticks)) == len(axis.ticks) <= 8
            assert tuple(float(label.replace("−", "-")) for label in axis.labels) == axis.ticks
            slack = (axis.high - axis.low) / 100
            assert axis.low - slack <= axis.ticks[0] < axis.ticks[-1] <= axis.high + slack
