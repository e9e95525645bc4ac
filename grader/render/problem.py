"""What a student is shown of a variant. These values have no field for a key."""

from collections.abc import Sequence
from decimal import MAX_PREC, Decimal, localcontext
from functools import cached_property

import numpy as np
from msgspec import Struct

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variables import plain
from grader.exercise.variant import Question, Variant
from grader.exercise.wording import Writer, hint_context, line_latex
from grader.regression.fits import Fits
from grader.regression.formula import FUNCTIONS
from grader.regression.line import LINE
from grader.regression.line.bounds import TABLE_ROWS
from grader.regression.line.data import RAW_SUMS
from grader.regression.line.estimates import residuals
from grader.regression.line.exploring import LINE_SUFFIXES
from grader.regression.quantity import Term
from grader.regression.r_printout import ANOVA_SHOWS, SUMMARY_SHOWS, anova_text, summary_text
from grader.regression.samples import Array
from grader.render import plots
from grader.render.plots import Line, Plot
from grader.tables import csv_text

SUM_FIGURES_FOR_LOGS = 13


class Display(Struct, frozen=True):
    """One way of showing the data; `kind` says which field is filled."""

    kind: str  # table, sums, plot, output or file
    # For a table, the row number, x and y; for sums, a LaTeX symbol and its value.
    rows: tuple[tuple[str, ...], ...] = ()
    plot: Plot | None = None
    text: str = ""


class Asked(Struct, frozen=True):
    id: str
    kind: str
    text: str  # Markdown, like `how` and the options
    how: str  # how to give this answer, where the rule does not say
    points: float
    options: tuple[str, ...]


class Problem(Struct, frozen=True):
    name: str
    title: str
    code: str
    story: str  # Markdown, like `model` and `rule`
    model: str
    rule: str
    x_title: str
    y_title: str
    displays: tuple[Display, ...]
    parts: tuple[Asked, ...]
    csv: str

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


class Presenter:
    """Turns the variants of one exercise into problems.

    With `exact_typing`, the rule does not say how far to round answers, as each box will say that.
    """

    def __init__(self, blueprint: Blueprint, *, exact_typing: bool = False) -> None:
        self.blueprint, self._exact_typing = blueprint, exact_typing
        data = blueprint.exercise.data
        self._formats = [f"%.{max(variable.decimals or 0, 0)}f".__mod__ for variable in (data.x, data.y)]
        self._csv_header = csv_text([blueprint.x.name, blueprint.y.name], ())
        self._model, self._rule, self._how = (
            Writer(blueprint, blueprint.templates.source(f"{name}.md.j2") or "")
            for name in ("model", "rule", "how")
        )

    def problems(self, variants: Sequence[Variant]) -> list[Problem]:
        found: list[Problem] = []
        for batch in self.blueprint.batches(len(variants)):
            fitted = _Fitted(self.blueprint.fits(variants[batch]))
            found += [
                self._problem(variant, fitted, column) for column, variant in enumerate(variants[batch])
            ]
        return found

    def printed_data(self, variant: Variant) -> tuple[list[str], list[str]]:
        x, y = map(map, self._formats, self.blueprint.data_of(variant))
        return list(x), list(y)

    def _problem(self, variant: Variant, fitted: "_Fitted", column: int) -> Problem:
        blueprint, exercise = self.blueprint, self.blueprint.exercise
        x, y = self.printed_data(variant)
        context = hint_context(blueprint) | {
            "n": len(x),
            "states_n": "df" in blueprint.hidden and not blueprint.shows("table", "sums", "file"),
            "has_numbers": any(task.term for task in blueprint.tasks),
            "figures": exercise.figures,
            "exact_typing": self._exact_typing,
            "by_hand": blueprint.by_hand,
            "exact_means": variant.exact_means,
            "has_output": bool(blueprint.output_cells),
            "t_table": self._t_table(variant, len(x) - 2),
        }
        return Problem(
            name=blueprint.name,
            title=exercise.title,
            code=variant.code,
            story=variant.story,
            model=self._model(context),
            rule=self._rule(context),
            x_title=blueprint.x.title,
            y_title=blueprint.y.title,
            displays=tuple(self._display(way, variant, x, y, fitted, column) for way in exercise.show),
            parts=tuple(map(self._asked, blueprint.tasks, variant.questions)),
            csv=self._csv_header + "\n".join(map(",".join, zip(x, y, strict=True))) + "\n",
        )

    def _asked(self, task: Task, question: Question) -> Asked:
        exercise = self.blueprint.exercise
        how = self._how(
            {
                "kind": task.kind,
                "extra_figures": question.figures if question.figures > exercise.figures else 0,
                "p_floor": exercise.p_floor if task.is_p_value else 0,
            }
        )
        return Asked(task.id, task.kind, question.text, how, task.part.points, question.options)

    @cached_property
    def _uses_t_table(self) -> bool:
        routes = self.blueprint.routes
        used = routes.upstream(self.blueprint.reported)
        return routes.given.paper and any(term.name.startswith("t_critical") for term in used)

    def _t_table(self, variant: Variant, df: int) -> tuple[tuple[float, str], ...]:
        """Printed tables stop before this many degrees of freedom, so the sheet supplies the row."""
        if df <= TABLE_ROWS[-1] or not self._uses_t_table:
            return ()
        levels = {question.settings.get("level", 0.95) for question in variant.questions} | {0.9, 0.95, 0.99}
        below = sorted({round(area, 10) for level in levels for area in (level, (1 + level) / 2)})
        return tuple((area, f"{FUNCTIONS['t_quantile'].compute(area, df):.3f}") for area in below)

    def _display(
        self, way: str, variant: Variant, x: list[str], y: list[str], fitted: "_Fitted", column: int
    ) -> Display:
        blueprint = self.blueprint
        names = blueprint.x.modelled_name, blueprint.y.modelled_name
        match way:
            case "table":
                return Display("table", tuple(zip(map(str, range(1, len(x) + 1)), x, y, strict=True)))
            case "file":
                return Display("file", text=f"{blueprint.name}.csv")
            case "sums":
                return Display("sums", self._sums(x, y))
            case "r-output":
                errors = fitted.residuals[: len(x), column].tolist()
                return Display(
                    "output", text=summary_text(fitted.values[column], errors, *names, blueprint.hidden)
                )
            case "anova":
                return Display("output", text=anova_text(fitted.values[column], *names, blueprint.hidden))
        return Display("plot", plot=self._plot(way, variant, len(x), fitted, column))

    def _sums(self, x: list[str], y: list[str]) -> tuple[tuple[str, str], ...]:
        """The raw sums, exactly: rounding them would change the answers."""
        blueprint = self.blueprint
        xs, ys = (
            [Decimal(text).ln() if variable.logged else Decimal(text) for text in column]
            for variable, column in ((blueprint.x, x), (blueprint.y, y))
        )
        with localcontext(prec=MAX_PREC):
            products = (
                [a * b for a, b in zip(*pair, strict=True)] for pair in ((xs, xs), (xs, ys), (ys, ys))
            )
            totals = [sum(terms, Decimal(0)) for terms in (xs, ys, *products)]
        with localcontext(
            prec=SUM_FIGURES_FOR_LOGS if blueprint.x.logged or blueprint.y.logged else MAX_PREC
        ):
            sums = [
                (LINE[name].symbol, f"{total.normalize():f}")
                for name, total in zip(RAW_SUMS, totals, strict=True)
            ]
        return (("n", str(len(x))), *sums)

    def _plot(self, way: str, variant: Variant, n: int, fitted: "_Fitted", column: int) -> Plot:
        blueprint, samples = self.blueprint, fitted.fits.samples
        x, y = samples.x[:n, column], samples.y[:n, column]
        if way in ("plot", "line-plot"):
            lines = _stated_lines(variant)[: plots.MOST_LINES - 1]
            if way == "line-plot":
                b0, b1 = (float(fitted.fits[name][column]) for name in ("b0", "b1"))
                lines.insert(0, Line(b0, b1, "Fitted line" if lines else ""))
            return plots.scatter(x, y, blueprint.x.modelled_title, blueprint.y.modelled_title, lines)
        errors = fitted.residuals[:n, column]
        title = (
            f"Residual ({blueprint.y.unit})" if blueprint.y.unit and not blueprint.y.logged else "Residual"
        )
        if way == "residual-plot":
            return plots.residual_plot(x, errors, blueprint.x.modelled_title, title)
        return (plots.qq_plot if way == "qq-plot" else plots.order_plot)(errors, y_title=title)


def _stated_lines(variant: Variant) -> list[Line]:
    """The lines that the questions name, those to be compared first."""
    stated = [
        (question.settings[f"intercept{suffix}"], question.settings[f"slope{suffix}"])
        for suffix in reversed(LINE_SUFFIXES)
        for question in variant.questions
        if f"slope{suffix}" in question.settings
    ]
    return [
        Line(a, b, "y = " + line_latex(plain(a), plain(b)).replace("-", "−"))
        for a, b in dict.fromkeys(stated)
    ]


class _Fitted:
    """What the displays of a batch share, computed only if one of them needs it."""

    def __init__(self, fits: Fits) -> None:
        self.fits = fits

    @cached_property
    def residuals(self) -> Array:
        return np.asarray(residuals(self.fits.samples, self.fits.lookup(Term("rss"))))

    @cached_property
    def values(self) -> list[dict[str, float]]:
        return self.fits.rows(SUMMARY_SHOWS | ANOVA_SHOWS | {"n"})
