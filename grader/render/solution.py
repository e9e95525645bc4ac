"""Worked solutions: the steps, the answer and its meaning for each part, then the truth and the code."""

import decimal
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from string import ascii_uppercase

from msgspec import Struct

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.markup import escape
from grader.exercise.variables import plain, with_figures, with_unit
from grader.exercise.variant import Question, Truth, Variant
from grader.exercise.wording import Context, Writer, line_latex, part_context, point_of, story_context
from grader.regression.fits import Fits
from grader.render import plots
from grader.render.code import MOST_POINTS_IN_CODE, scripts
from grader.render.plots import Line, Plot
from grader.render.problem import Presenter
from grader.render.working import Outline, Step, Working

CLOSING_FIGURES = 4


class Worked(Struct, frozen=True):
    id: str
    steps: tuple[Step, ...]
    typed: str  # the answer as a student might type it
    answer: str  # Markdown, like `explanation`
    explanation: str


class WorkedSolution(Struct, frozen=True):
    parts: tuple[Worked, ...]
    closing: str  # Markdown
    plot: Plot
    code: dict[str, str]  # by language


@cache
def _half_up(figures: int) -> decimal.Context:
    return decimal.Context(figures, ROUND_HALF_UP)


def rounded_value(value: float, figures: int) -> float:
    """Half-way values go up."""
    return float(_half_up(figures).create_decimal(f"{value:.13g}"))


def rounded(value: float, figures: int) -> str:
    """A number as it should be reported, with its significant zeros."""
    return with_figures(rounded_value(value, figures), figures)


def as_typed(
    blueprint: Blueprint, task: Task, question: Question, numbers: Sequence[float] | None = None
) -> str:
    """The right answer as a student would type it: the key, or else `numbers`, rounded as asked."""
    if not task.term:
        return ascii_uppercase[int(question.key[0]) - 1]
    is_whole = blueprint.table[task.term.name].never_rounded
    texts = [
        plain(value) if is_whole else rounded(value, question.figures) for value in numbers or question.key
    ]
    if task.kind == "equation":
        return f"y = {line_latex(*texts)}"
    return f"({', '.join(texts)})" if task.kind == "interval" else texts[0]


def _no_finer_than(typed: str, printed: str, p_floor: float) -> str:
    """An answer that is read off R's output has no digit that R did not print."""
    if printed.startswith("<"):
        return f"< {plain(p_floor)}" if float(printed[1:]) <= p_floor else f"< {printed[1:]}"
    if printed and len(Decimal(printed).as_tuple().digits) < len(Decimal(typed).as_tuple().digits):
        return printed if float(printed) == float(typed) else typed
    return typed


class Solver:
    """Writes the worked solutions for the variants of one exercise."""

    def __init__(self, presenter: Presenter) -> None:
        self._presenter = presenter
        self._blueprint = blueprint = presenter.blueprint
        self._outline = Outline(blueprint)
        self._explanations = [Writer(blueprint, task.part.explanation) for task in blueprint.tasks]
        self._closing = Writer(blueprint, blueprint.templates.source("closing.md.j2") or "")
        self._scripts = scripts(blueprint)

    def solutions(self, variants: Sequence[Variant]) -> list[WorkedSolution]:
        return [
            solution
            for batch in self._blueprint.batches(len(variants))
            for solution in self._solutions(variants[batch])
        ]

    def _solutions(self, variants: Sequence[Variant]) -> Iterator[WorkedSolution]:
        blueprint, fits = self._blueprint, self._blueprint.fits(variants)
        working = Working(self._outline, variants, fits)
        xs = [blueprint.data_of(variant)[0] for variant in variants]
        stories = [
            story_context(blueprint, len(x), min(x), max(x)) | variant.names
            for x, variant in zip(xs, variants, strict=True)
        ]
        parts = (
            self._worked(place, variants, stories, fits, working) for place in range(len(blueprint.tasks))
        )
        estimates = zip(*(fits[name].tolist() for name in ("b0", "b1", "sigma")), strict=True)
        for column, (variant, worked, (b0, b1, sigma)) in enumerate(
            zip(variants, zip(*parts, strict=True), estimates, strict=True)
        ):
            truth, n = variant.truth, len(xs[column])
            printed = self._presenter.printed_data(variant) if n <= MOST_POINTS_IN_CODE else ()
            x, y = (axis[:n, column] for axis in (fits.samples.x, fits.samples.y))
            lines = [Line(b0, b1, "Fitted line")]
            lines += [Line(truth.beta0, truth.beta1, "True line")] if truth else []
            yield WorkedSolution(
                worked,
                self._closing(_closing_context(b0, b1, sigma, truth)),
                plots.scatter(x, y, blueprint.x.modelled_title, blueprint.y.modelled_title, lines),
                {language: script.text(variant, printed) for language, script in self._scripts.items()},
            )

    def _worked(
        self, place: int, variants: Sequence[Variant], stories: list[Context], fits: Fits, working: Working
    ) -> Iterator[Worked]:
        """One part, for each variant."""
        blueprint, task, explanation = (
            self._blueprint,
            self._blueprint.tasks[place],
            self._explanations[place],
        )
        quantities = {
            name: fits.value(blueprint.term(task, name)).tolist()
            for name in explanation.names
            if name in blueprint.table
            and name not in (*stories[0], *task.spans, "x_point", "y_point")
            and not blueprint.table[name].components
        }
        for column, (variant, steps) in enumerate(zip(variants, working.steps(place), strict=True)):
            question = variant.questions[place]
            typed = as_typed(blueprint, task, question, working.answer(task, column) if task.term else None)
            typed = _no_finer_than(typed, working.read_off(task, column), blueprint.exercise.p_floor)
            lower, _, upper = typed.strip("()").partition(", ")
            figures = question.figures or blueprint.exercise.figures
            context = {
                name: rounded_value(values[column], 12 if blueprint.table[name].never_rounded else figures)
                for name, values in quantities.items()
            } | stories[column]
            point = point_of(question.settings, *blueprint.data_of(variant))
            context |= part_context(task, question.settings, point)
            context |= {"answer": typed, "lower": lower, "upper": upper}
            yield Worked(task.id, steps, typed, _in_full(task, question, typed), explanation(context))


def _in_full(task: Task, question: Question, typed: str) -> str:
    """The answer with its unit, or with the words of its option."""
    if not task.term:
        return f"({typed}) {question.options[int(question.key[0]) - 1]}"
    unit = "" if task.kind == "equation" else task.unit
    return escape(f"{typed}, in {unit}" if task.kind == "interval" and unit else with_unit(typed, unit))


def _closing_context(b0: float, b1: float, sigma: float, truth: Truth | None) -> Context:
    return {
        "fitted": line_latex(rounded(b0, CLOSING_FIGURES), rounded(b1, CLOSING_FIGURES)),
        "sigma": rounded(sigma, CLOSING_FIGURES),
        "true_line": truth and line_latex(plain(truth.beta0), plain(truth.beta1)),
        "true_sigma": truth and truth.sigma,
        "fault": truth and truth.fault,
    }
