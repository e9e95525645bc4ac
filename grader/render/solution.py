"""Worked solutions: the steps, the answer and its meaning for each part, then the truth and the code."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from string import ascii_uppercase

from msgspec import Struct

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.markup import escape
from grader.exercise.variables import plain, with_figures, with_unit
from grader.exercise.variant import Question, Variant
from grader.exercise.wording import Writer, line_latex, part_context, point_of, story_context
from grader.regression.fits import Fits
from grader.render import plots
from grader.render.code import scripts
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


def rounded(value: float, figures: int) -> str:
    """A number as it should be reported: half-way values go up, and significant zeros stay."""
    return with_figures(float(Context(figures, ROUND_HALF_UP).plus(Decimal(f"{value:.13g}"))), figures)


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
        found: list[WorkedSolution] = []
        for batch in self._blueprint.batches(len(variants)):
            fits = self._blueprint.fits(variants[batch])
            working = Working(self._outline, variants[batch], fits)
            found += [
                self._solution(variant, fits, working, column)
                for column, variant in enumerate(variants[batch])
            ]
        return found

    def _solution(self, variant: Variant, fits: Fits, working: Working, column: int) -> WorkedSolution:
        blueprint, truth = self._blueprint, variant.truth
        x, _ = blueprint.data_of(variant)
        context = story_context(blueprint, len(x), min(x), max(x)) | variant.names
        b0, b1, sigma = (float(fits[name][column]) for name in ("b0", "b1", "sigma"))
        lines = [Line(b0, b1, "Fitted line")] + (
            [Line(truth.beta0, truth.beta1, "True line")] if truth else []
        )
        points = (axis[: len(x), column] for axis in (fits.samples.x, fits.samples.y))
        closing: dict[str, object] = {
            "fitted": line_latex(rounded(b0, CLOSING_FIGURES), rounded(b1, CLOSING_FIGURES)),
            "sigma": rounded(sigma, CLOSING_FIGURES),
            "true_line": truth and line_latex(plain(truth.beta0), plain(truth.beta1)),
            "true_sigma": truth and truth.sigma,
            "fault": truth and truth.fault,
        }
        printed = self._presenter.printed_data(variant)
        return WorkedSolution(
            tuple(
                self._worked(place, variant, context, fits, working, column)
                for place in range(len(blueprint.tasks))
            ),
            self._closing(closing),
            plots.scatter(
                next(points), next(points), blueprint.x.modelled_title, blueprint.y.modelled_title, lines
            ),
            {language: script.text(variant, printed) for language, script in self._scripts.items()},
        )

    def _worked(
        self,
        place: int,
        variant: Variant,
        context: dict[str, object],
        fits: Fits,
        working: Working,
        column: int,
    ) -> Worked:
        blueprint = self._blueprint
        task, question, explanation = (
            blueprint.tasks[place],
            variant.questions[place],
            self._explanations[place],
        )
        typed = as_typed(blueprint, task, question, working.answer(task, column) if task.term else None)
        typed = _no_finer_than(typed, working.read_off(task, column), blueprint.exercise.p_floor)
        if task.term:
            unit = "" if task.kind == "equation" else task.unit
            answer = escape(
                with_unit(typed, unit) if task.kind != "interval" or not unit else f"{typed}, in {unit}"
            )
        else:
            answer = f"({typed}) {question.options[int(question.key[0]) - 1]}"
        lower, _, upper = typed.strip("()").partition(", ")
        context = context | part_context(
            task, question.settings, point_of(question.settings, *blueprint.data_of(variant))
        )
        figures = question.figures or blueprint.exercise.figures
        quantities = {
            name: float(
                rounded(
                    float(fits.value(blueprint.term(task, name))[column]),
                    12 if blueprint.table[name].never_rounded else figures,
                )
            )
            for name in explanation.names
            if name in blueprint.table and name not in context and not blueprint.table[name].components
        }
        context |= quantities | {"answer": typed, "lower": lower, "upper": upper}
        return Worked(task.id, working.steps(place, column), typed, answer, explanation(context))
