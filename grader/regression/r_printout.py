"""The text of R's `summary(lm())` and `anova()` for a fitted line, and the numbers that it shows.

`values` maps the names of quantities to their values. Text and digits come from the same cells, so a student
who copies a number from the page copies the one that the marker knows.
"""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from grader.regression.r_numbers import (
    format_alone,
    format_estimates,
    format_p_values,
    format_statistics,
    format_together,
    in_r_spelling,
    round_to_largest,
    stars,
)

SUMMARY_SHOWS = frozenset(
    {"b0", "b1", "se_b0", "se_b1", "t_b0", "t_b1", "p_b0", "p_b1"}
    | {"df", "sigma", "r2", "adjusted_r2", "f", "p_f"}
)
ANOVA_SHOWS = frozenset({"df", "ss_regression", "rss", "sigma2", "f", "p_f"})
PLACEHOLDER = "____"

_SAME_P_VALUE = frozenset({"p_b1", "p_f"})
_CONSOLE_WIDTH = 80
_MOST_DF_TO_LIST_RESIDUALS = 5
_LEGEND = ("---", "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1")
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN"
    r"|NA(_(integer|real|character|complex)_)?"
)
_SYNTACTIC = re.compile(r"([^\W\d_]|\.(?!\d))[\w.]*")
_TRANSFORMED = re.compile(r"(log|log2|log10|log1p|exp|sqrt|abs|scale)\((.+)\)")

# Each quantity's texts, in the order in which they are printed.
_Cells = dict[str, tuple[str, ...]]


def hidden_with(blank: Collection[str]) -> frozenset[str]:
    """The blanked quantities, and those hidden too because they are the same number."""
    hidden = frozenset(blank)
    return hidden | _SAME_P_VALUE if hidden & _SAME_P_VALUE else hidden


def summary_digits(values: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
    """Each quantity as `summary_text` prints it. A bound such as `<2e-16`, NaN and Inf are left out."""
    return _read_back(_summary_cells(values))


def anova_digits(values: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
    """Each quantity as `anova_text` prints it; `ss_regression` can differ between its two columns."""
    return _read_back(_anova_cells(values))


def printed_texts(values: Mapping[str, float], *, summary: bool, anova: bool) -> dict[str, list[str]]:
    """Every spelling of each quantity in the chosen outputs, such as `2.7920` or `<2e-16`."""
    texts: dict[str, list[str]] = {}
    for cells in [_summary_cells] * summary + [_anova_cells] * anova:
        for name, spellings in cells(values).items():
            texts.setdefault(name, []).extend(text.replace(" ", "") for text in spellings)
    return texts


def summary_text(
    values: Mapping[str, float],
    residuals: Sequence[float],
    x_name: str,
    y_name: str,
    blank: Collection[str] = (),
    *,
    row_names: Sequence[str | int] | None = None,
    dropped: int = 0,
) -> str:
    """`summary(lm())` from `Residuals:` on, which is past its only mention of `y_name`.

    `row_names` head the residuals where they are few enough to list; `dropped` counts incomplete rows.
    """
    hidden = hidden_with(blank)
    cells = _blanked(_summary_cells(values), hidden)
    cell = {name: texts[0] for name, texts in cells.items()}
    coefficients = _table(
        ("(Intercept)", _term(x_name)),
        [
            ("Estimate", cell["b0"], cell["b1"]),
            ("Std. Error", cell["se_b0"], cell["se_b1"]),
            ("t value", cell["t_b0"], cell["t_b1"]),
            ("Pr(>|t|)", cell["p_b0"], cell["p_b1"]),
        ],
        [math.nan if name in hidden else values[name] for name in ("p_b0", "p_b1")],
    )
    lines = [
        "Residuals:",
        *_residual_lines(residuals, values["df"], row_names),
        "",
        "Coefficients:",
        *coefficients,
        "",
        f"Residual standard error: {cell['sigma']} on {cell['df']} degrees of freedom",
    ]
    if dropped:
        lines.append(f"  ({dropped} observation{'s' if dropped > 1 else ''} deleted due to missingness)")
    lines += [
        f"Multiple R-squared:  {cell['r2']},\tAdjusted R-squared:  {cell['adjusted_r2']} ",
        f"F-statistic: {cell['f']} on 1 and {cells['df'][1]} DF,  p-value: {cell['p_f']}",
    ]
    return "\n".join(lines) + "\n"


def anova_text(values: Mapping[str, float], x_name: str, y_name: str, blank: Collection[str] = ()) -> str:
    """The whole text of `anova(lm())`."""
    hidden = hidden_with(blank)
    cells = _blanked(_anova_cells(values), hidden)
    table = _table(
        (_term(x_name), "Residuals"),
        [
            ("Df", _df_column(values["df"])[0], *cells["df"]),
            ("Sum Sq", cells["ss_regression"][0], *cells["rss"]),
            ("Mean Sq", cells["ss_regression"][1], *cells["sigma2"]),
            ("F value", *cells["f"], ""),
            ("Pr(>F)", *cells["p_f"], ""),
        ],
        [math.nan if "p_f" in hidden else values["p_f"], math.nan],
    )
    response = _term(y_name) if _TRANSFORMED.fullmatch(y_name) else y_name
    return "\n".join(["Analysis of Variance Table", "", f"Response: {response}", *table]) + "\n"


def r_output(
    values: Mapping[str, float],
    residuals: Sequence[float],
    x_name: str,
    y_name: str,
    *,
    row_names: Sequence[str | int] | None = None,
    dropped: int = 0,
) -> str:
    """What R prints for `summary(fit)` and then `anova(fit)`, for a fit to a data frame named `d`."""
    summary = summary_text(values, residuals, x_name, y_name, row_names=row_names, dropped=dropped)
    call = f"lm(formula = {_term(y_name)} ~ {_term(x_name)}, data = d)"
    return f"\nCall:\n{call}\n\n{summary}\n{anova_text(values, x_name, y_name)}"


def _summary_cells(values: Mapping[str, float]) -> _Cells:
    def pick(*names: str) -> list[float]:
        return [float(values[name]) for name in names]

    b0, b1, se_b0, se_b1 = format_estimates(pick("b0", "b1", "se_b0", "se_b1"), 4)
    t_b0, t_b1 = format_statistics(pick("t_b0", "t_b1"), 4)
    p_b0, p_b1 = format_p_values(pick("p_b0", "p_b1"), 3)
    (p_f,) = format_p_values(pick("p_f"), 4)
    return {
        "b0": (b0,),
        "b1": (b1,),
        "se_b0": (se_b0,),
        "se_b1": (se_b1,),
        "t_b0": (t_b0,),
        "t_b1": (t_b1,),
        "p_b0": (p_b0,),
        "p_b1": (p_b1,),
        "sigma": (format_alone(float(f"{values['sigma']:.4g}")),),
        "df": (str(int(values["df"])), format_alone(values["df"])),
        **{name: (in_r_spelling(f"{values[name]:5.4g}"),) for name in ("r2", "adjusted_r2", "f")},
        "p_f": ("NA" if p_f == "NaN" else p_f,),
    }


def _anova_cells(values: Mapping[str, float]) -> _Cells:
    explained = float(values["ss_regression"])
    sum_sq, rss = format_together(round_to_largest((explained, float(values["rss"])), 5), 5)
    mean_sq, sigma2 = format_together(round_to_largest((explained, float(values["sigma2"])), 5), 5)
    return {
        "df": (_df_column(values["df"])[1],),
        "ss_regression": (sum_sq, mean_sq),
        "rss": (rss,),
        "sigma2": (sigma2,),
        "f": tuple(format_statistics([float(values["f"])], 5)),
        "p_f": tuple(format_p_values([values["p_f"]], 4)),
    }


def _df_column(df: float) -> list[str]:
    return format_together((1, df), 5)


def _read_back(cells: _Cells) -> dict[str, tuple[float, ...]]:
    return {
        name: tuple(dict.fromkeys(map(float, texts)))
        for name, texts in cells.items()
        if texts[0][-1].isdigit() and texts[0][0] != "<"
    }


def _blanked(cells: _Cells, hidden: frozenset[str]) -> _Cells:
    return cells | {name: (PLACEHOLDER,) * len(cells[name]) for name in hidden & cells.keys()}


def _residual_lines(
    residuals: Sequence[float], df: float, row_names: Sequence[str | int] | None
) -> list[str]:
    names: Iterable[str | int]
    if df > _MOST_DF_TO_LIST_RESIDUALS:
        names = ("Min", "1Q", "Median", "3Q", "Max")
        numbers = round_to_largest(_quartiles(residuals), 5)
    else:
        names = range(1, len(residuals) + 1) if row_names is None else row_names
        numbers = [float(residual) for residual in residuals]
    rows = [[str(name) for name in names], format_together(numbers, 4)]
    width = max(len(text) for row in rows for text in row)
    per_line = max(1, _CONSOLE_WIDTH // (width + 1))
    return [
        "".join([text.rjust(width) + " " for text in row[start : start + per_line]])
        for start in range(0, len(numbers), per_line)
        for row in rows
    ]


def _quartiles(numbers: Sequence[float]) -> list[float]:
    """Minimum, quartiles and maximum by R's default rule. `numpy.quantile` agrees, but is far slower."""
    ordered = np.sort(numbers)
    found = []
    for quarter in range(5):
        index, rest = divmod(quarter * (len(ordered) - 1), 4)
        below, above = float(ordered[index]), float(ordered[index + (rest > 0)])
        found.append(below if below == above else (1 - rest / 4) * below + rest / 4 * above)
    return found


def _table(
    row_labels: Sequence[str], columns: Sequence[Sequence[str]], p_values: Sequence[float]
) -> list[str]:
    """Right-aligned columns, each a heading and its cells, in as many blocks as the console needs.

    A hidden p-value arrives as NaN, so that neither its stars nor the legend's presence gives it away.
    """
    starred = any(p < 0.1 for p in p_values)
    if starred:
        marks = [stars(p) for p in p_values]
        columns = [*columns, ["", *(mark.ljust(max(map(len, marks))) for mark in marks)]]
    labels = ["", *(label.replace("\\", "\\\\") for label in row_labels)]
    widths = [_printed_width(label) for label in labels]
    label_width = max(widths)
    margin = [label + " " * (label_width - width) for label, width in zip(labels, widths, strict=True)]
    lines: list[str] = []
    block, used = margin, label_width
    for column in columns:
        width = max(map(len, column)) + 1
        if used + width >= _CONSOLE_WIDTH and block is not margin:
            lines += block
            block, used = margin, label_width
        block = [line + text.rjust(width) for line, text in zip(block, column, strict=True)]
        used += width
    return [*lines, *block, *(_LEGEND if starred else ())]


def _printed_width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def _term(name: str) -> str:
    """The name as a formula holds it: `log(dose)` is a transformation, `Dose (mg)` a column in backticks."""
    if transformed := _TRANSFORMED.fullmatch(name):
        return f"{transformed[1]}({_term(transformed[2])})"
    if name.startswith("I(") and name.endswith(")"):
        return name
    # To Python, the ² of m² is a word character; to R it is not.
    if _SYNTACTIC.fullmatch(name) and name.replace(".", "_").isidentifier() and not _RESERVED.fullmatch(name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
