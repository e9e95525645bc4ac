"""The ways to each quantity that textbooks teach, written apart from the marker's table on purpose.

A formula's arguments name its inputs. The first way to a quantity defines it. `true_` marks a value
as a machine would give it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy import exp, inf, sign, sqrt
from scipy.special import fdtrc, stdtr, stdtrit

from grader.audit.pencil import bare, total

Function = Callable[..., Any]
# With a space, which no id of an instructor's part can have.
TRUE = "true "

DEFAULTS = {"level": 0.95, "alpha": 0.05, "against": 0.0}
DEFAULTS |= {"x_factor": 1.0, "y_factor": 1.0, "x_offset": 0.0, "y_offset": 0.0}
LINES = ("", "_a", "_b", "_c")
SETTINGS = {*DEFAULTS, "at", "point", *(name + line for name in ("intercept", "slope") for line in LINES)}
RAW_SUMS = {"sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy"}
# A student who gets one of these outside its limits goes back and keeps more digits.
LIMITS = {"rss": (0, inf), "ss_regression": (0, inf), "r2": (0, 1), "r": (-1, 1), "adjusted_r2": (-inf, 1)}
LIMITS |= {"sxx": (0, inf), "syy": (0, inf)}
# A calculator in regression mode shows these.
ON_A_CALCULATOR = {"b0", "b1", "r"}
# Answers of two numbers. An interval is a centre and a half-width.
PAIRS = {
    "equation": ("b0", "b1"),
    "ci_b0": ("b0", "margin_ci_b0"),
    "ci_b1": ("b1", "margin_ci_b1"),
    "ci_mean": ("prediction", "margin_ci_mean"),
    "prediction_interval": ("prediction", "margin_prediction_interval"),
}


@dataclass(frozen=True)
class Way:
    compute: Function
    inputs: tuple[str, ...]
    # `hand` needs the table or the sums on the sheet; `paper` is any sheet that is not only a file.
    needs: Literal["hand", "paper", "software"] | None = None
    # It starts from its first input, which has to be printed or already answered.
    backward: bool = False
    # A step back that students take even on the way to something else.
    in_passing: bool = False
    # It starts from working, never from a rounded answer.
    afresh: bool = False
    unrounded: bool = False


def way(compute: Function, needs: Any = None, **traits: bool) -> Way:
    arguments = compute.__code__.co_varnames[: compute.__code__.co_argcount]
    return Way(compute, tuple(name.replace("true_", TRUE) for name in arguments), needs, **traits)


def back(compute: Function, needs: Any = None, *, in_passing: bool = False) -> Way:
    return way(compute, needs, backward=True, in_passing=in_passing)


def raw(compute: Function) -> Way:
    return way(compute, "hand", unrounded=True)


def renamed(known: Way, **names: str) -> Way:
    return replace(known, inputs=tuple(names.get(name, name) for name in known.inputs))


def _row(column: Any, rows: Any) -> Any:
    return column[rows.astype(int), np.arange(column.shape[1])]


# What is read off the data or counted, and so never rounded.
FACTS: dict[str, list[Way]] = {
    "n": [way(lambda x: total(np.isfinite(x) * 1.0)), back(lambda df: df + 2)],
    "df": [way(lambda n: n - 2)],
    "sum_x": [raw(lambda x: total(x))],
    "sum_y": [raw(lambda y: total(y))],
    "sum_xx": [raw(lambda x: total(x * x))],
    "sum_xy": [raw(lambda x, y: total(x * y))],
    "sum_yy": [raw(lambda y: total(y * y))],
    "xmin": [way(lambda true_x: np.nanmin(true_x, axis=0))],
    "xmax": [way(lambda true_x: np.nanmax(true_x, axis=0))],
    "ymin": [way(lambda y: np.nanmin(y, axis=0))],
    "ymax": [way(lambda y: np.nanmax(y, axis=0))],
    "x_point": [way(lambda true_x, point: _row(true_x, point - 1))],
    "y_point": [way(lambda true_y, point: _row(true_y, point - 1))],
    "y_at_xmin": [way(lambda x, y: _row(y, np.nanargmin(x, axis=0)))],
    "y_at_xmax": [way(lambda x, y: _row(y, np.nanargmax(x, axis=0)))],
    "y_at_last_xmax": [way(lambda x, y: _row(y[::-1], np.nanargmax(x[::-1], axis=0)))],
}


def _centred_sum(a: str, b: str) -> list[Way]:
    # Floats would lose the digits that an unrounded Σab − ΣaΣb/n keeps, so the true sum stands for it.
    ways = (
        way(lambda a, b, abar, bbar: total((a - abar) * (b - bbar)), "hand"),
        raw(lambda true_sab, sum_ab: true_sab),
        raw(
            lambda true_sab, n, abar, bbar, true_abar, true_bbar: (
                true_sab + n * (true_abar * true_bbar - abar * bbar)
            )
        ),
    )
    names = {"a": a, "b": b, "sum_ab": f"sum_{a}{b}", f"{TRUE}sab": f"{TRUE}s{a}{b}"}
    names |= {
        f"{prefix}{old}bar": f"{prefix}{new}bar"
        for prefix in ("", TRUE)
        for old, new in zip("ab", (a, b), strict=True)
    }
    return [renamed(each, **names) for each in ways]


def _tests_of(coefficient: str) -> dict[str, list[Way]]:
    ways = {
        "t_{}": [way(lambda b, against, se: (b - against) / se)],
        "p_{}": [way(lambda t, df: 2 * stdtr(df, -abs(t)))],
        "p_{}_greater": [
            way(lambda t, df: stdtr(df, -t)),
            way(lambda p, t: (1 - sign(t)) / 2 + sign(t) * (p / 2)),
        ],
        "p_{}_less": [
            way(lambda t, df: stdtr(df, t)),
            way(lambda p, t: (1 + sign(t)) / 2 - sign(t) * (p / 2)),
        ],
        "margin_ci_{}": [way(lambda t_critical, se: t_critical * se)],
    }
    names = {"b": coefficient, **{name: f"{name}_{coefficient}" for name in ("se", "t", "p")}}
    return {
        name.format(coefficient): [renamed(each, **names) for each in known] for name, known in ways.items()
    }


def _critical_value(below: Function) -> list[Way]:
    def from_table(rows: list[int], side: Literal["left", "right"]) -> Way:
        def read(level: Any, df: Any) -> Any:
            place = np.searchsorted(rows, df, side) - (side == "right")
            row = np.where((df > rows[0]) & (df <= rows[-1]), np.take(rows, place, mode="clip"), df)
            return np.round(stdtrit(row, below(level)), 3)

        return way(read, "paper")

    tables = ([30, 40, 60, 120], [30, 40, 50, 60, 80, 100, 120])
    return [
        way(lambda level, df: stdtrit(df, below(level))),
        way(lambda level, df: np.round(stdtrit(df, below(level)), 3)),
        *(from_table(rows, side) for rows in tables for side in ("left", "right")),
    ]


_STATED_LINE = way(
    lambda x, y, intercept, slope, on_paper: total((y - (intercept + on_paper * slope * x)) ** 2), "hand"
)

_STATED_LINE_FROM_SUMS = way(
    lambda n, xbar, ybar, sxx, sxy, syy, intercept, slope: (
        syy - 2 * slope * sxy + slope**2 * sxx + n * (ybar - intercept - slope * xbar) ** 2
    ),
    "hand",
)

WAYS: dict[str, list[Way]] = {
    **FACTS,
    "xbar": [way(lambda sum_x, n: sum_x / n)],
    "ybar": [way(lambda sum_y, n: sum_y / n)],
    "sxx": [
        *_centred_sum("x", "x"),
        back(lambda se_b1, sigma2: sigma2 / se_b1**2),
        back(lambda ss_regression, b1: ss_regression / b1**2),
    ],
    "sxy": [*_centred_sum("x", "y"), back(lambda b1, sxx: b1 * sxx)],
    "syy": [
        *_centred_sum("y", "y"),
        back(lambda rss, ss_regression: ss_regression + rss),
        back(lambda r2, rss: rss / (1 - r2), "paper"),
    ],
    "b1": [
        way(lambda sxy, sxx: sxy / sxx, "paper"),
        way(lambda sxy, sxx, n: (sxy / (n - 1)) / (sxx / (n - 1)), "hand"),
        back(lambda r, sxx, syy: r * sqrt(syy / sxx), in_passing=True),
        back(lambda r, sxx, syy, n: r * sqrt(syy / (n - 1)) / sqrt(sxx / (n - 1)), "hand", in_passing=True),
        back(lambda t_b1, se_b1: t_b1 * se_b1),
    ],
    "b0": [way(lambda xbar, ybar, b1: ybar - b1 * xbar, "paper"), back(lambda t_b0, se_b0: t_b0 * se_b0)],
    "prediction": [
        way(lambda xbar, ybar, b1, at: ybar + b1 * (at - xbar), "hand"),
        way(lambda b0, b1, at: b0 + b1 * at),
    ],
    "fitted": [
        way(lambda xbar, ybar, b1, x_point: ybar + b1 * (x_point - xbar), "hand"),
        way(lambda b0, b1, x_point: b0 + b1 * x_point),
    ],
    "residual": [way(lambda y_point, fitted: y_point - fitted)],
    "rss": [
        way(lambda x, y, xbar, ybar, b1: total(((y - ybar) - b1 * (x - xbar)) ** 2), "software"),
        way(lambda x, y, b0, b1: total((y - (b0 + bare(b1) * x)) ** 2), "hand"),
        way(lambda syy, b1, sxy: syy - b1 * sxy, "hand"),
        way(lambda syy, sxy, sxx: syy - sxy**2 / sxx, "hand"),
        way(lambda syy, b1, sxx: syy - b1**2 * sxx, "hand"),
        way(lambda syy, sxy, sxx: syy * (1 - (sxy / sqrt(sxx * syy)) ** 2), "hand"),
        way(lambda n, syy, b1, sxx: (n - 1) * (syy / (n - 1) - b1**2 * (sxx / (n - 1))), "hand", afresh=True),
        back(lambda sigma2, df: sigma2 * df),
        back(lambda sigma, df: sigma**2 * df),
        back(lambda ss_regression, syy: syy - ss_regression, "hand", in_passing=True),
        back(lambda r2, syy: (1 - r2) * syy, "hand", in_passing=True),
        back(lambda r, syy: (1 - r**2) * syy, "hand", in_passing=True),
    ],
    "ss_regression": [
        way(lambda b1, sxy: b1 * sxy),
        way(lambda sxy, sxx: sxy**2 / sxx),
        way(lambda b1, sxx: b1**2 * sxx),
        way(lambda syy, rss: syy - rss, "hand", afresh=True),
        back(lambda rss, syy: syy - rss, "hand"),
        back(lambda f, sigma2: f * sigma2),
        back(lambda r2, syy: r2 * syy),
    ],
    "sigma2": [
        way(lambda rss, df: rss / df),
        back(lambda sigma: sigma**2),
        back(lambda f, ss_regression: ss_regression / f),
    ],
    "sigma": [way(lambda sigma2: sqrt(sigma2))],
    "r": [
        way(lambda sxy, sxx, syy: sxy / (sqrt(sxx) * sqrt(syy))),
        way(lambda sxy, sxx, syy: sxy / sqrt(sxx * syy)),
        way(lambda b1, sxx, syy: b1 * sqrt(sxx / syy)),
        back(lambda r2, b1: sign(b1) * sqrt(r2)),
    ],
    "r2": [
        way(lambda ss_regression, syy: ss_regression / syy),
        way(lambda rss, syy: 1 - rss / syy, "paper"),
        way(lambda sxy, sxx, syy: sxy**2 / (sxx * syy)),
        way(lambda r: r**2),
        back(lambda f, df: f / (f + df)),
        back(lambda adjusted_r2, n: 1 - (1 - adjusted_r2) * (n - 2) / (n - 1), "paper"),
    ],
    "adjusted_r2": [
        way(lambda sigma2, syy, n: 1 - sigma2 / (syy / (n - 1)), "paper"),
        way(lambda r2, n: 1 - (1 - r2) * (n - 1) / (n - 2), "paper"),
    ],
    "se_b1": [
        way(lambda sigma, sxx: sigma / sqrt(sxx)),
        way(lambda sigma2, sxx: sqrt(sigma2 / sxx)),
        back(lambda t_b1, b1: b1 / t_b1),
    ],
    "se_b0": [
        way(lambda sigma, n, xbar, sxx: sigma * sqrt(1 / n + xbar**2 / sxx)),
        way(lambda sigma2, n, xbar, sxx: sqrt(sigma2 * (1 / n + xbar**2 / sxx))),
        way(lambda sigma2, sum_xx, n, sxx: sqrt(sigma2 * sum_xx / (n * sxx))),
        back(lambda t_b0, b0: b0 / t_b0),
    ],
    **_tests_of("b0"),
    **_tests_of("b1"),
    "f": [
        way(lambda ss_regression, sigma2: ss_regression / sigma2),
        way(lambda t_b1: t_b1**2),
        back(lambda r2, df: r2 / ((1 - r2) / df), "paper"),
    ],
    "p_f": [way(lambda f, df: fdtrc(1, df, f)), way(lambda p_b1: p_b1)],
    "t_critical": _critical_value(lambda level: 1 - (1 - level) / 2),
    "t_critical_greater": _critical_value(lambda level: level),
    "t_critical_less": _critical_value(lambda level: level),
    "leverage": [way(lambda n, at, xbar, sxx: 1 / n + (at - xbar) ** 2 / sxx)],
    "se_mean": [
        way(lambda sigma, leverage: sigma * sqrt(leverage)),
        way(lambda sigma2, leverage: sqrt(sigma2 * leverage)),
    ],
    "se_prediction": [
        way(lambda sigma, leverage: sigma * sqrt(1 + leverage)),
        way(lambda sigma2, leverage: sqrt(sigma2 * (1 + leverage))),
        way(lambda sigma2, se_mean: sqrt(sigma2 + se_mean**2)),
    ],
    "margin_ci_mean": [way(lambda t_critical, se_mean: t_critical * se_mean)],
    "margin_prediction_interval": [way(lambda t_critical, se_prediction: t_critical * se_prediction)],
    **{
        f"ss_line{line}": [
            renamed(each, intercept=f"intercept{line}", slope=f"slope{line}")
            for each in (_STATED_LINE, _STATED_LINE_FROM_SUMS)
        ]
        for line in LINES
    },
    "b1_new_units": [way(lambda b1, x_factor, y_factor: b1 * y_factor / x_factor)],
    "b0_new_units": [
        way(
            lambda b0, b1_new_units, y_factor, x_offset, y_offset: (
                y_factor * b0 + y_offset - b1_new_units * x_offset
            )
        )
    ],
    "sigma2_new_units": [way(lambda sigma2, y_factor: sigma2 * y_factor**2)],
    "back_transformed": [way(lambda prediction: exp(prediction))],
}
