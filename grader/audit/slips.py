"""The catalogued mistakes, written apart from the marker's table on purpose.

A formula's arguments name its inputs. It gives NaN where the mistake cannot be made.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import sign, sqrt
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from grader.audit.pencil import total
from grader.audit.textbook import LINES, Function, Way, renamed, way


@dataclass(frozen=True)
class Slip:
    name: str
    way: Way


def _slips(formulas: Mapping[str, Function], needs: Any = None, **names: str) -> list[Slip]:
    return [Slip(name, renamed(way(formula, needs), **names)) for name, formula in formulas.items()]


def _only(condition: Any, value: Any) -> Any:
    return np.where(condition, value, np.nan)


def _wrong_divisors(quantity: str, power: float) -> list[Slip]:
    """By hand, in a quantity that is proportional to this power of the variance estimate."""
    formulas: dict[str, Function] = {
        "divide-by-n": lambda value, n: value * ((n - 2) / n) ** power,
        "divide-by-n-1": lambda value, n: value * ((n - 2) / (n - 1)) ** power,
    }
    return _slips(formulas, "hand", value=quantity)


def _mean(axis: str) -> list[Slip]:
    return _slips({"total-as-mean": lambda whole: whole}, whole=f"sum_{axis}")


def _centred_sum(axes: str) -> list[Slip]:
    formulas: dict[str, Function] = {
        "not-centred": lambda whole: whole,
        "sum-averaged": lambda centred, n: centred / (n - 1),
    }
    return _slips(formulas, whole=f"sum_{axes}", centred=f"s{axes}")


def _critical_value(name: str, tails: int) -> list[Slip]:
    def below(level: Any, tails: int) -> Any:
        return 1 - (1 - level) / tails

    formulas: dict[str, Function] = {
        "z-for-t": lambda level: ndtri(below(level, tails)),
        name: lambda level, df: stdtrit(df, below(level, 3 - tails)),
        "ci-df-n-1": lambda level, n: stdtrit(n - 1, below(level, tails)),
    }
    return _slips(formulas)


def _half_width(name: str, error: str, own: Mapping[str, Function]) -> dict[str, list[Slip]]:
    formulas: dict[str, Function] = {
        "z-for-t": lambda level, se: ndtri((1 + level) / 2) * se,
        "one-tail-quantile": lambda level, df, se: stdtrit(df, level) * se,
        "ci-df-n-1": lambda level, n, se: stdtrit(n - 1, (1 + level) / 2) * se,
        "no-multiplier": lambda se: se,
        **own,
    }
    slips = _slips(formulas, se=error, b=error.removeprefix("se_"))
    return {f"margin_{name}": [*slips, *_wrong_divisors(f"margin_{name}", 0.5)]}


def _tests_of(coefficient: str, other: str, other_name: str) -> dict[str, list[Slip]]:
    names = {"b": coefficient, "other": other, "se_other": f"se_{other}"}
    names |= {name: f"{name}_{coefficient}" for name in ("se", "t", "p")}
    statistic: dict[str, Function] = {
        "t-over-variance": lambda b, against, se: (b - against) / se**2,
        "t-over-s": lambda b, against, sigma: (b - against) / sigma,
        "extra-root-n": lambda b, against, se, n: (b - against) / (se / sqrt(n)),
        f"t-of-{other_name}": lambda other, se_other: other / se_other,
        "null-ignored": lambda b, against, se: _only(against != 0, b / se),
        "sign-lost": lambda b, against, se: (against - b) / se,
    }
    two_sided: dict[str, Function] = {
        "one-tail": lambda t, df: stdtr(df, -abs(t)),
        "doubled-twice": lambda p: 2 * p,
        "complement": lambda p: 1 - p,
        "doubled-wrong-tail": lambda t, df: 2 * stdtr(df, abs(t)),
        "one-minus-double": lambda t, df: 1 - 2 * stdtr(df, abs(t)),
        "normal-p": lambda t: 2 * ndtr(-abs(t)),
        "p-df-n-1": lambda t, n: 2 * stdtr(n - 1, -abs(t)),
    }

    def one_sided(direction: int) -> list[Slip]:
        formulas: dict[str, Function] = {
            "two-tails": lambda p: p,
            "wrong-tail": lambda t, df: stdtr(df, direction * t),
            "normal-p": lambda t: ndtr(-direction * t),
            "p-df-n-1": lambda t, n: stdtr(n - 1, -direction * t),
        }
        return _slips(formulas, **names)

    return {
        f"t_{coefficient}": [*_slips(statistic, **names), *_wrong_divisors(f"t_{coefficient}", -0.5)],
        f"p_{coefficient}": _slips(two_sided, **names),
        f"p_{coefficient}_greater": one_sided(1),
        f"p_{coefficient}_less": one_sided(-1),
        **_half_width(f"ci_{coefficient}", names["se"], {"observed-t": lambda b, se: abs(b / se) * se}),
    }


_FORMULAS: dict[str, dict[str, Function]] = {
    "n": {"df-as-n": lambda df: df, "one-added-to-df": lambda df: df + 1},
    "df": {"df-n-1": lambda n: n - 1, "df-n": lambda n: n},
    "b1": {
        "x-on-y": lambda sxy, syy: sxy / syy,
        "x-on-y-rearranged": lambda sxy, syy: syy / sxy,
        "slope-inverted": lambda sxy, sxx: sxx / sxy,
        "no-centring": lambda sum_xy, sum_xx: sum_xy / sum_xx,
        "r-as-slope": lambda r: r,
        "sd-ratio-only": lambda r, sxx, syy: sign(r) * sqrt(syy / sxx),
        "mixed-divisors": lambda sxy, sxx, n: (sxy / (n - 1)) / (sxx / n),
        "mixed-divisors-2": lambda sxy, sxx, n: (sxy / n) / (sxx / (n - 1)),
        "end-points": lambda y_at_xmin, y_at_xmax, xmin, xmax: (y_at_xmax - y_at_xmin) / (xmax - xmin),
        "intercept-as-slope": lambda b0: b0,
        "sign-lost": lambda b1: -b1,
    },
    "b0": {
        "intercept-plus": lambda xbar, ybar, b1: ybar + b1 * xbar,
        "means-swapped": lambda xbar, ybar, b1: xbar - b1 * ybar,
        "mean-as-intercept": lambda ybar: ybar,
        "sums-not-means": lambda sum_x, sum_y, b1: sum_y - b1 * sum_x,
        "slope-as-intercept": lambda b1: b1,
    },
    "prediction": {
        "no-intercept": lambda b1, at: b1 * at,
        "coefficients-swapped": lambda b0, b1, at: b1 + b0 * at,
        "solved-for-x": lambda b0, b1, at: (at - b0) / b1,
    },
    "fitted": {"observed-as-fitted": lambda y_point: y_point},
    "residual": {
        "residual-flipped": lambda y_point, fitted: fitted - y_point,
        "deviation-from-mean": lambda y_point, ybar: y_point - ybar,
    },
    "ss_regression": {"rss-for-regression": lambda rss: rss, "total-for-regression": lambda syy: syy},
    "rss": {
        "mean-square-as-rss": lambda sigma2: sigma2,
        "wrong-sum-of-squares": lambda ss_regression: ss_regression,
        "total-as-rss": lambda syy: syy,
    },
    "sigma2": {
        "divide-by-n": lambda rss, n: rss / n,
        "divide-by-n-1": lambda rss, n: rss / (n - 1),
        "not-squared": lambda sigma: sigma,
        "rss-undivided": lambda rss: rss,
        "variance-of-y": lambda syy, n: syy / (n - 1),
        "wrong-sum-of-squares": lambda ss_regression, df: ss_regression / df,
        "shortcut-unsquared": lambda syy, b1, sxx, df: (syy - b1 * sxx) / df,
    },
    "sigma": {
        "no-root": lambda sigma2: sigma2,
        "rmse": lambda rss, n: sqrt(rss / n),
        "divide-by-n-1": lambda rss, n: sqrt(rss / (n - 1)),
        "divided-twice": lambda sigma2, df: sqrt(sigma2 / df),
    },
    "r": {
        "r-sign-lost": lambda r: _only(r < 0, -r),
        "r-no-root": lambda sxy, sxx, syy: sxy / (sxx * syy),
        "r2-for-r": lambda r2: r2,
    },
    "r2": {
        "r-for-r2": lambda r: abs(r),
        "unexplained-share": lambda rss, syy: rss / syy,
        "adjusted": lambda adjusted_r2: adjusted_r2,
        "uncentred-r2": lambda sum_xy, sum_xx, sum_yy: sum_xy**2 / (sum_xx * sum_yy),
    },
    "adjusted_r2": {"unadjusted": lambda r2: r2},
    "se_b1": {
        "variance-as-se": lambda sigma2, sxx: sigma2 / sxx,
        "root-top-only": lambda sigma, sxx: sigma / sxx,
        "root-bottom-only": lambda sigma2, sxx: sigma2 / sqrt(sxx),
        "se-of-a-mean": lambda sigma, n: sigma / sqrt(n),
        "sd-of-x": lambda sigma, sxx, n: sigma / sqrt(sxx / (n - 1)),
        "uncentred-x": lambda sigma, sum_xx: sigma / sqrt(sum_xx),
        "s-as-se": lambda sigma: sigma,
        "wrong-row": lambda se_b0: se_b0,
        "sd-of-y": lambda syy, sxx, n: sqrt(syy / (n - 1)) / sqrt(sxx),
    },
    "se_b0": {
        "no-1-over-n": lambda sigma, xbar, sxx: sigma * abs(xbar) / sqrt(sxx),
        "mean-not-squared": lambda sigma, n, xbar, sxx: sigma * sqrt(1 / n + xbar / sxx),
        "bracket-misplaced": lambda sigma2, n, xbar, sxx: sqrt(sigma2 / n * (1 + n * xbar**2) / sxx),
        "variance-as-se": lambda se_b0: se_b0**2,
        "wrong-row": lambda se_b1: se_b1,
    },
    "f": {
        "f-without-df": lambda ss_regression, rss: ss_regression / rss,
        "f-inverted": lambda ss_regression, sigma2: sigma2 / ss_regression,
        "t-for-f": lambda t_b1: abs(t_b1),
    },
    "p_f": {
        "doubled-twice": lambda p_f: 2 * p_f,
        "one-tail": lambda p_f: p_f / 2,
        "complement": lambda p_f: 1 - p_f,
    },
    "b1_new_units": {
        "units-ignored": lambda b1, x_factor, y_factor: _only(x_factor != y_factor, b1),
        "x-factor-inverted": lambda b1, x_factor, y_factor: _only(x_factor != 1, b1 * y_factor * x_factor),
        "y-factor-inverted": lambda b1, x_factor, y_factor: _only(y_factor != 1, b1 / (y_factor * x_factor)),
    },
    "b0_new_units": {
        "units-ignored": lambda b0, y_factor, x_offset, y_offset: _only(
            (y_factor != 1) | (x_offset != 0) | (y_offset != 0), b0
        ),
        "intercept-scaled-by-x": lambda b0, x_factor, y_factor: _only(
            x_factor != 1, b0 * y_factor / x_factor
        ),
    },
    "sigma2_new_units": {
        "units-ignored": lambda sigma2, y_factor: _only(y_factor != 1, sigma2),
        "factor-not-squared": lambda sigma2, y_factor: _only(y_factor != 1, sigma2 * y_factor),
    },
    "back_transformed": {
        "left-on-log-scale": lambda prediction: prediction,
        "wrong-base": lambda prediction: 10**prediction,
    },
}
_STATED_LINE: dict[str, Function] = {
    "rss-for-line": lambda rss: rss,
    "squared-after-adding": lambda x, y, a, b: total(y - a - b * x) ** 2,
    "not-squared": lambda x, y, a, b: total(abs(y - a - b * x)),
    "sum-averaged": lambda squares, n: squares / n,
}
_FOR_A_MEAN: dict[str, Function] = {
    "prediction-for-mean": lambda t_critical, se_prediction: t_critical * se_prediction,
    "no-distance-term": lambda t_critical, sigma, n: t_critical * sigma / sqrt(n),
}
_FOR_A_NEW_POINT: dict[str, Function] = {
    "mean-for-prediction": lambda t_critical, se_mean: t_critical * se_mean,
    "line-taken-as-known": lambda t_critical, sigma: t_critical * sigma,
    "sds-added": lambda t_critical, sigma, se_mean: t_critical * (sigma + se_mean),
}
_VARIANCE_POWERS = {"se_b1": 0.5, "se_b0": 0.5, "f": -1.0}

SLIPS: dict[str, list[Slip]] = {
    **{name: _slips(formulas) for name, formulas in _FORMULAS.items()},
    **{
        name: _slips(_FORMULAS[name]) + _wrong_divisors(name, power)
        for name, power in _VARIANCE_POWERS.items()
    },
    **{f"{axis}bar": _mean(axis) for axis in "xy"},
    **{f"s{axes}": _centred_sum(axes) for axes in ("xx", "xy", "yy")},
    **_tests_of("b1", "b0", "intercept"),
    **_tests_of("b0", "b1", "slope"),
    "t_critical": _critical_value("one-tail-quantile", 2),
    "t_critical_greater": _critical_value("two-tail-quantile", 1),
    "t_critical_less": _critical_value("two-tail-quantile", 1),
    **_half_width("ci_mean", "se_mean", _FOR_A_MEAN),
    **_half_width("prediction_interval", "se_prediction", _FOR_A_NEW_POINT),
    **{
        f"ss_line{line}": _slips(
            _STATED_LINE, a=f"intercept{line}", b=f"slope{line}", squares=f"ss_line{line}"
        )
        for line in LINES
    },
}
