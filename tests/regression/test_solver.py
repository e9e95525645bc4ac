import json
import math
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy
import statsmodels.api as sm

import grader
from grader import GraderError

ORACLE = ["anscombe4", "birthwt", "cars", "faithful", "formaldehyde", "longley", "mtcars"]


@pytest.mark.shared
@pytest.mark.parametrize("name", ORACLE)
def test_agrees_with_r(name, shared):
    oracle = json.loads((shared / "oracle" / f"{name}.json").read_text())
    path, x, y = shared / "oracle" / f"{name}.csv", oracle["x"], oracle["y"]
    solution = grader.solve_file(path, x, y, at=oracle["at"], level=oracle["level"])
    for quantity, expected in oracle["values"].items():
        assert solution[quantity] == pytest.approx(expected, rel=1e-9, abs=0), quantity
    assert grader.r_output(solution, x, y) == (shared / "oracle" / f"{name}.summary.txt").read_text()


def test_agrees_with_the_certified_norris_values():
    lines = (
        (Path(scipy.__file__).parent / "stats/tests/data/nist_linregress/Norris.dat").read_text().splitlines()
    )
    y, x = np.loadtxt(lines[60:96], unpack=True)

    def certified(start):
        line = next(line for line in lines[30:46] if line.strip().startswith(start) and line[-1].isdigit())
        return [float(word) for word in line.strip().removeprefix(start).split()]

    fit = grader.solve(x, y)
    assert [fit.b0, fit.se_b0] == pytest.approx(certified("B0"), rel=1e-11)
    assert [fit.b1, fit.se_b1] == pytest.approx(certified("B1"), rel=1e-11)
    assert [fit.sigma, fit.r2] == pytest.approx(
        certified("Standard Deviation") + certified("R-Squared"), rel=1e-11
    )
    assert [1, fit.ss_regression, fit.ss_regression, fit.f] == pytest.approx(
        certified("Regression"), rel=1e-11
    )
    assert [fit.df, fit.rss, fit.sigma2] == pytest.approx(certified("Residual"), rel=1e-11)


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_statsmodels(seed):
    rng = np.random.default_rng(seed)
    n, scale, level = rng.integers(3, 200), 10.0 ** rng.integers(-4, 5), rng.uniform(0.5, 0.999)
    x = rng.normal(3, 2, n)
    y = scale * (rng.normal() + rng.normal() * x + rng.normal(size=n))
    ours, theirs = grader.solve(x, y, at=4.5, level=level), sm.OLS(y, sm.add_constant(x)).fit()
    predicted = theirs.get_prediction([1, 4.5])
    expected = {
        ("b0", "b1"): theirs.params,
        ("se_b0", "se_b1"): theirs.bse,
        ("t_b0", "t_b1"): theirs.tvalues,
        ("p_b0", "p_b1"): theirs.pvalues,
        ("sigma2", "r2", "adjusted_r2", "f", "p_f"): [
            theirs.scale,
            theirs.rsquared,
            theirs.rsquared_adj,
            theirs.fvalue,
            theirs.f_pvalue,
        ],
        ("ci_b0", "ci_b1"): theirs.conf_int(1 - level),
        ("ci_mean", "prediction_interval"): [predicted.conf_int(obs, 1 - level)[0] for obs in (False, True)],
    }
    for names, values in expected.items():
        np.testing.assert_allclose([ours[name] for name in names], values, rtol=1e-8)


@pytest.mark.parametrize(
    ("start", "step"), [(1_798_900_000, 1), (1_798_900_000, 0.001), (1_798_900_000_000, 250)]
)
def test_timestamps_agree_with_exact_fractions(start, step):
    rng = random.Random(step)
    x = [start + step * rng.randrange(100) for _ in range(41)]
    y = [20 + 0.03 * (value - start) / step + rng.gauss(0, 0.2) for value in x]
    xs, ys = [*map(Fraction, x)], [*map(Fraction, y)]
    xbar, ybar = sum(xs) / 41, sum(ys) / 41
    sxx = sum((value - xbar) ** 2 for value in xs)
    b1 = sum((a - xbar) * (b - ybar) for a, b in zip(xs, ys, strict=True)) / sxx
    b0 = ybar - b1 * xbar
    sigma2 = sum((b - b0 - b1 * a) ** 2 for a, b in zip(xs, ys, strict=True)) / 39
    fit = grader.solve(x, y, at=x[0])
    exact = {"sxx": sxx, "b1": b1, "b0": b0, "sigma2": sigma2, "prediction": b0 + b1 * xs[0]}
    exact["se_b0"] = math.sqrt(sigma2 * (Fraction(1, 41) + xbar**2 / sxx))
    for name, value in exact.items():
        assert fit[name] == pytest.approx(float(value), rel=1e-7), name


def test_a_far_tail_is_not_rounded_to_zero():
    x = np.arange(185.0)
    assert 0 < grader.solve(x, x + 20 * np.sin(x * x)).p_b1 < 1e-100


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 2], [1, 2], "at least 3 points"),
        ([1, 2, 3], [1, None, 3], "at least 3 points"),
        ([], [], "at least 3 points"),
        ([0.1, 0.1, 0.1], [1, 2, 3], "x is constant"),
        ([1, 2, math.inf], [1, 2, 3], "value 3 of x is not finite"),
        ([1, 2, 3], [1, 2], "pairs"),
        ([1, 2, "a"], [1, 2, 3], "list of numbers"),
        ([1e200, 2e200, 3e200], [1, 2, 4], "too large"),
    ],
)
def test_refuses_by_name(x, y, cause):
    with pytest.raises(GraderError, match=cause):
        grader.solve(x, y)


def test_drops_and_counts_rows_with_a_missing_value():
    fit = grader.solve([1, 2, None, 4, 5], [2, 5, 1, math.nan, 9])
    assert (fit.n, fit.dropped, fit.rows) == (3, 2, (1, 2, 5))
    assert fit.b1 == grader.solve([1, 2, 5], [2, 5, 9]).b1


@pytest.mark.parametrize("y", [[0.3, 0.6, 0.9, 2.1], [0.1] * 4])
def test_a_perfect_fit_gives_valid_json_and_output(y):
    fit = grader.solve([0.1, 0.2, 0.3, 0.7], y, at=1)
    values = json.loads(json.dumps(fit.to_json(), allow_nan=False))
    assert (values["rss"], values["sigma"], values["t_b1"]) == (0, 0, None)
    assert "Residual standard error: 0 on 2" in grader.r_output(fit)


def test_a_true_zero_has_no_float_residue():
    assert grader.solve([0.1, 0.2, 0.3], [0.7, 0.1, 0.7]).b1 == 0


@pytest.mark.parametrize("slope", [2, -2])
def test_a_perfect_fit_has_a_correlation_of_exactly_one_in_size(slope):
    assert grader.solve([1, 2, 3], [slope, 2 * slope, 3 * slope]).r == slope / 2
