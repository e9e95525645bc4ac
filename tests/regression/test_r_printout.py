import math
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from grader.regression.r_printout import (
    ANOVA_SHOWS,
    PLACEHOLDER,
    SUMMARY_SHOWS,
    anova_digits,
    anova_text,
    hidden_with,
    r_output,
    summary_digits,
    summary_text,
)

ORACLE = Path(__file__).parents[3] / "shared" / "oracle"
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

# The name that we are given, the column's name in R, and the term in R's formula.
NAMES = [
    *((name, name, name) for name in ("x", "speed", "body.mass_2", "größe", "体重")),
    *((name, name, f"`{name}`") for name in ("Dose (mg)", "2nd", "_a", "in", "weight(kg)", "% fat", "m²")),
    ("log(dose)", "dose", "log(dose)"),
    ("log(body mass)", "body mass", "log(`body mass`)"),
    ("I(time^1)", "time", "I(time^1)"),
    ("a\\b", "a\\b", "`a\\\\b`"),
]

R_SCRIPT = r"""
options(useFancyQuotes = FALSE, warn = -1)
log <- identity  # the column is transformed already
for (line in readLines(commandArgs(TRUE)[1], encoding = "UTF-8")) {
  field <- strsplit(line, "\t")[[1]]
  d <- setNames(data.frame(lapply(strsplit(field[1:2], " "), as.numeric)), field[3:4])
  fit <- eval(parse(text = sprintf("lm(%s, data = d)", field[5])))
  print(summary(fit))
  print(anova(fit))
  cat("\f")
}
"""


def fit(x, y):
    x, y = np.asarray(x, float), np.asarray(y, float)
    n, df = len(x), len(x) - 2
    dx, dy = x - x.mean(), y - y.mean()
    sxx = dx @ dx
    b1 = dx @ dy / sxx
    b0 = y.mean() - b1 * x.mean()
    residuals = dy - b1 * dx
    rss, explained = residuals @ residuals, b1**2 * sxx
    sigma2 = rss / df
    with np.errstate(all="ignore"):
        se_b0, se_b1 = np.sqrt(sigma2 * (1 / n + x.mean() ** 2 / sxx)), np.sqrt(sigma2 / sxx)
        t_b0, t_b1, f, r2 = b0 / se_b0, b1 / se_b1, explained / sigma2, explained / (explained + rss)
    p_b0, p_b1 = 2 * stats.t.sf(np.abs([t_b0, t_b1]), df)
    values = {
        "n": n,
        "df": df,
        "b0": b0,
        "b1": b1,
        "se_b0": se_b0,
        "se_b1": se_b1,
        "t_b0": t_b0,
        "t_b1": t_b1,
    }
    values |= {"p_b0": p_b0, "p_b1": p_b1, "sigma": np.sqrt(sigma2), "sigma2": sigma2, "r2": r2, "f": f}
    values |= {"adjusted_r2": 1 - (1 - r2) * (n - 1) / df, "p_f": stats.f.sf(f, 1, df)}
    return values | {"rss": rss, "ss_regression": explained}, residuals


def random_case(rng):
    n = int(rng.choice([3, 4, 5, 6, 7, 8, 9, 12, 20, 30, 100, 300]))
    x_scale, y_scale = 10 ** (rng.uniform(-1, 1, 2) * rng.choice([1, 3, 6, 12, 60]))
    x = rng.normal(rng.choice([0, 3, 100]), 1, n)
    noise = rng.standard_t(4, n) * 10 ** rng.uniform(-4 if rng.random() < 0.3 else -0.5, 1)
    y = (rng.choice([0, 1, -30, 1000]) + rng.choice([0, 0.3, -1, 5]) * x + noise) * y_scale
    if n > 4 and rng.random() < 0.2:
        y[rng.choice(n, rng.integers(1, 3), replace=False)] = np.nan
    x_names = NAMES[rng.integers(len(NAMES))] if rng.random() < 0.6 else ("w" * rng.integers(20, 85),) * 3
    others = [names for names in NAMES if names[1] != x_names[1]]
    return x * x_scale, y, x_names, others[rng.integers(len(others))]


def printed_by_r(cases, folder):
    def numbers(column):
        return " ".join("NA" if math.isnan(value) else value.hex() for value in column.tolist())

    rows = [
        "\t".join([numbers(x), numbers(y), x_names[1], y_names[1], f"{y_names[2]} ~ {x_names[2]}"]) + "\n"
        for x, y, x_names, y_names in cases
    ]
    (folder / "cases.tsv").write_text("".join(rows), encoding="utf-8")
    (folder / "print.R").write_text(R_SCRIPT, encoding="utf-8")
    command = ["Rscript", "--vanilla", "print.R", "cases.tsv"]
    env = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8", check=True)
    return done.stdout.split("\f")[:-1]


def printed_by_us(x, y, x_names, y_names):
    kept = ~np.isnan(y)
    rows = (np.flatnonzero(kept) + 1).tolist()
    return r_output(
        *fit(x[kept], y[kept]), x_names[0], y_names[0], row_names=rows, dropped=len(y) - len(rows)
    )


def f_statistic(x, y):
    kept = ~np.isnan(y)
    return fit(x[kept], y[kept])[0]["f"]


def from_residuals(text):
    return text[text.index("Residuals:") :]


@needs_r
def test_matches_r_on_varied_data(tmp_path):
    rng = np.random.default_rng(1)
    cases = [random_case(rng) for _ in range(300)]
    # R prints an F of this size to its last whole digit, where two sound ways of fitting already differ.
    cases = [(x, y, *names) for x, y, *names in cases if not 1e7 < f_statistic(x, y) < 1e10]
    assert len(cases) > 250
    for case, expected in zip(cases, printed_by_r(cases, tmp_path), strict=True):
        assert from_residuals(printed_by_us(*case)) == from_residuals(expected)


@needs_r
def test_matches_r_at_the_edges(tmp_path):
    many = np.arange(100_002.0)  # R writes its 100000 degrees of freedom as 1e+05 in some places only
    data = [
        ([-1, -1, 1, 1], [1, 1, 3, 3]),  # a perfect fit: Inf
        (range(4), [0] * 4),  # nothing varies: NaN
        (range(9), [0] * 9),
        (many, np.sin(many)),
    ]
    cases = [(np.array(x, float), np.array(y, float), NAMES[0], NAMES[1]) for x, y in data]
    assert [printed_by_us(*case) for case in cases] == printed_by_r(cases, tmp_path)


@pytest.mark.shared
@pytest.mark.parametrize(
    "name", ["anscombe4", "birthwt", "cars", "faithful", "formaldehyde", "longley", "mtcars"]
)
def test_matches_the_stored_printouts(name):
    expected = (ORACLE / f"{name}.summary.txt").read_text(encoding="utf-8")
    y_name, x_name = re.search(r"formula = (\S+) ~ (\S+),", expected).groups()
    data = np.genfromtxt(ORACLE / f"{name}.csv", delimiter=",", names=True, deletechars='"')
    assert r_output(*fit(data[x_name], data[y_name]), x_name, y_name) == expected


AGES = [34, 35, 36, 36, 37, 38, 39, 40, 41, 42]
VALUES, RESIDUALS = fit(AGES, [2.31, 2.74, 2.52, 3.05, 2.88, 3.42, 3.11, 3.79, 3.48, 4.02])


def both_texts(blank=()):
    return summary_text(VALUES, RESIDUALS, "age", "weight", blank), anova_text(VALUES, "age", "weight", blank)


def words(text):
    return re.split(r"[\s,]+", text)


def test_digits_are_the_numbers_on_the_page():
    summary, anova = (text.splitlines() for text in both_texts())
    digits = summary_digits(VALUES)
    assert digits.keys() == SUMMARY_SHOWS
    for row, names in ((6, ("b0", "se_b0", "t_b0", "p_b0")), (7, ("b1", "se_b1", "t_b1", "p_b1"))):
        assert [digits[name] for name in names] == [(float(word),) for word in words(summary[row])[1:5]]
    footer = [(float(word),) for word in words(" ".join(summary[-3:])) if word[0].isdigit()]
    assert footer == [
        digits.get(name, (1,)) for name in ["sigma", "df", "r2", "adjusted_r2", "f", "one", "df", "p_f"]
    ]

    digits = anova_digits(VALUES)
    assert digits.keys() == ANOVA_SHOWS
    sum_sq, mean_sq, f, p = map(float, words(anova[4])[2:6])
    assert (set(digits["ss_regression"]), digits["f"], digits["p_f"]) == ({sum_sq, mean_sq}, (f,), (p,))
    assert digits["df"] + digits["rss"] + digits["sigma2"] == tuple(map(float, words(anova[5])[1:4]))


def test_a_sum_of_squares_printed_two_ways_gives_both():
    values = VALUES | {"ss_regression": 21185.46, "rss": 11353.52, "sigma2": 236.5317}
    assert anova_digits(values)["ss_regression"] == (21186, 21185.5)


def test_bounds_and_infinities_have_no_digits():
    perfect, _ = fit([-1, -1, 1, 1], [1, 1, 3, 3])
    assert SUMMARY_SHOWS - summary_digits(perfect).keys() == {"t_b0", "t_b1", "p_b0", "p_b1", "f", "p_f"}
    assert ANOVA_SHOWS - anova_digits(perfect).keys() == {"f", "p_f"}


@pytest.mark.parametrize("name", sorted(SUMMARY_SHOWS | ANOVA_SHOWS))
def test_a_blank_hides_every_copy_and_changes_nothing_else(name):
    for whole, blanked, digits in zip(
        both_texts(), both_texts([name]), (summary_digits(VALUES), anova_digits(VALUES)), strict=True
    ):
        secrets = {number for hidden in hidden_with([name]) for number in digits.get(hidden, ())}
        before, after = (
            [word for word in words(re.sub(r"---\nSignif.*\n", "", text)) if word.strip("*.")]
            for text in (whole, blanked)
        )
        assert after == [
            PLACEHOLDER if word[-1].isdigit() and float(word) in secrets else word for word in before
        ]


def test_blanked_columns_stay_aligned():
    values = VALUES | {"ss_regression": 2.2361, "rss": 0.46, "sigma2": 0.0575, "f": 38.889}
    assert anova_text(values, "age", "weight", ["df", "ss_regression", "p_b1"]).splitlines()[3:] == [
        "            Df Sum Sq Mean Sq F value Pr(>F)",
        "age          1   ____    ____  38.889   ____",
        "Residuals ____ 0.4600  0.0575               ",
    ]


def test_stars_go_with_their_p_value():
    summary, anova = both_texts(["p_f"])
    assert summary.splitlines()[6].endswith("*")
    assert summary.splitlines()[7].rstrip().endswith(PLACEHOLDER)
    assert "*" not in anova
    assert "*" not in both_texts(["p_b0", "p_b1"])[0]
