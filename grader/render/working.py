"""The steps of a worked solution, derived from the table of quantities.

Each step is computed from the digits that the earlier steps show, so a reader can reproduce it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, repeat

import numpy as np
from msgspec import Struct

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.document import Document
from grader.exercise.variables import plain
from grader.exercise.variant import Variant
from grader.regression.fits import Fits
from grader.regression.formula import Call, Exact, Formula
from grader.regression.quantity import Route, Term
from grader.regression.r_printout import ANOVA_SHOWS, SUMMARY_SHOWS, printed_texts
from grader.regression.rounding import last_place, to_figures
from grader.regression.samples import Array
from grader.render.notation import ATOM, PRODUCT, SUM, Piece, in_numbers, in_symbols, number

EXTRA_FIGURES_TRIED = (2, 3, 4, 6, 8)
FULL_PRECISION = 13
SUMMANDS_SHOWN = 3
LEAST_WITH_A_POWER = 1e15

Values = dict[Term, Array]


class Step(Struct, frozen=True):
    """One equation, in LaTeX pieces between which a line may break."""

    pieces: tuple[str, ...]
    is_read_off: bool = False


def written(value: float) -> str:
    if value == 0 or 1e-5 <= abs(value) < LEAST_WITH_A_POWER:
        return plain(value)
    return f"{value:.{FULL_PRECISION}g}"


def _shown(value: Array, figures: int) -> Array:
    """Rounded, but never left of the point, where a zero would pass for a digit."""
    is_written_whole = (np.abs(value) >= 10.0**figures) & (np.abs(value) < LEAST_WITH_A_POWER)
    return np.where(is_written_whole, np.rint(value), to_figures(value, figures))


def _nearest(texts: Sequence[str], value: float) -> str:
    return min(texts, key=lambda text: abs(float(text.lstrip("<")) - value))


class Outline:
    """Which steps each part of an exercise shows. None is shown twice."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self._routes = blueprint, blueprint.written_routes
        self.route: dict[Term, Route | None] = {}
        self.steps = [self._steps_for(task) for task in blueprint.tasks]
        self.heads = {term: self._head(term, route) for term, route in self.route.items()}
        source = blueprint.templates.source("symbols.yaml") or ""
        unexplained = Document(source.encode(), "symbols.yaml").read(dict[str, str])
        self.legends = {
            term: [unexplained.pop(name) for name in route.formula.inputs if name in unexplained]
            for term, route in self.route.items()
            if route
        }

    def _steps_for(self, task: Task) -> list[Term]:
        steps: list[Term] = []

        def visit(term: Term) -> None:
            if term not in self.route:
                route = self._route_to(term)
                for source in self._routes.inputs(route, term) if route else ():
                    visit(source)
                self.route[term] = route
                # A raw sum needs no line of its own: it appears where it is substituted.
                is_raw_sum = route and route.unrounded and self.blueprint.table[term.name].never_rounded
                if (route and not is_raw_sum) or self._routes.is_printed(term):
                    steps.append(term)

        needed = self.blueprint.needed_by(task)
        for term in needed:
            visit(term)
        # A result found on the way to an earlier answer is shown again where it is asked for.
        return steps or (needed if task.term and len(needed) == 1 else [])

    def _route_to(self, term: Term) -> Route | None:
        taught = self._routes.taught.get(term)
        stable = self.blueprint.table[term.name].stable
        # With the data at hand, sums about the means need fewer digits than raw sums do.
        about_means = (
            route for route in self._routes.forward[term] if route.text == stable and summand(route.formula)
        )
        # Otherwise a route from numbers that are already on the page is the shortest.
        at_hand = (
            route
            for route in self._routes.forward[term]
            if not (route.backward or route.bound or summand(route.formula))
            and all(
                each in self.route or self._routes.is_given(each) for each in self._routes.inputs(route, term)
            )
        )
        route = next(chain(about_means, at_hand), taught) if taught else None
        return None if route and route.formula.is_condition else route

    def _head(self, term: Term, route: Route | None) -> str:
        table = self.blueprint.table
        symbol = table[term.name].symbol
        formula = in_symbols(route.formula, lambda name: table[name].symbol) if route else symbol
        # The square of σ̂ is already written σ̂².
        return symbol if formula == symbol.replace("^2", "^{2}") or not route else f"{symbol} = {formula}"


@cache
def summand(formula: Formula) -> Formula | None:
    """What is added up, if the formula is one sum over the data."""
    if isinstance(formula.tree, Call) and formula.tree.operation == "total":
        return Formula(formula.text, formula.tree.operands[0], formula.inputs, formula.operations)
    return None


class Working:
    """The numbers in the steps, for a batch of variants."""

    def __init__(self, outline: Outline, variants: Sequence[Variant], fits: Fits) -> None:
        self._outline, self._variants, self._fits = outline, variants, fits
        self._blueprint = outline.blueprint
        self._written: dict[Term, list[Piece]] = {}

    @cached_property
    def _printed(self) -> dict[Term, list[str]]:
        """What is read off the output, as R spells it: the nearest, if it is printed twice."""
        terms = [term for term, route in self._outline.route.items() if not route and self._is_read_off(term)]
        shows, printed = self._blueprint.shows, {term: list[str]() for term in terms}
        for values in self._fits.rows(SUMMARY_SHOWS | ANOVA_SHOWS) if terms else ():
            texts = printed_texts(values, summary=shows("r-output"), anova=shows("anova"))
            for term in terms:
                printed[term].append(_nearest(texts[term.name], values[term.name]))
        return printed

    def read_off(self, task: Task, column: int) -> str:
        """The text that the output gives for this part's answer, if it has just that number."""
        return self._printed[task.term][column] if task.term in self._printed else ""

    def _chain(self, figures: int) -> Values:
        fits, values = self._fits, Values()
        for term, route in self._outline.route.items():
            value = fits.value(term)
            if route:
                value = route.formula.evaluate(Exact(fits.samples), self._lookup(values.__getitem__, term))
                value = _shown(value, FULL_PRECISION if fits.table[term.name].never_rounded else figures)
            elif term in self._printed:
                shown = np.array([0.0 if text[0] == "<" else float(text) for text in self._printed[term]])
                value = np.where(shown == 0, to_figures(value, figures), shown)
            values[term] = value
        return values

    def _lookup(self, value_of: Callable[[Term], Array], owner: Term) -> Callable[[str], Array]:
        return lambda name: value_of(self._fits.table.term(name, owner.settings))

    def _is_read_off(self, term: Term) -> bool:
        return self._blueprint.written_routes.is_printed(term)

    @cached_property
    def _values(self) -> dict[Term, list[float]]:
        """For each variant, the chain with the fewest figures that still gives every answer."""
        figures = max(question.figures for variant in self._variants for question in variant.questions)
        figures = figures or self._blueprint.exercise.figures
        best = full = self._chain(FULL_PRECISION)
        answers = [term for task in self._blueprint.tasks for term in self._blueprint.needed_by(task)]
        for extra in reversed(EXTRA_FIGURES_TRIED):
            shorter = self._chain(min(figures + extra, FULL_PRECISION))
            agrees = np.ones(len(self._variants), dtype=bool)
            for term in answers:
                agrees &= np.abs(shorter[term] - full[term]) <= last_place(full[term], figures + 1)
                agrees &= to_figures(shorter[term], figures) == to_figures(full[term], figures)
            best = {term: np.where(agrees, value, best[term]) for term, value in shorter.items()}
        return {term: value.tolist() for term, value in best.items() if value.ndim == 1}

    def answer(self, task: Task, column: int) -> list[float]:
        """The numbers that the steps arrive at."""
        values = [self._values[term][column] for term in self._blueprint.needed_by(task)]
        return [values[0] - values[1], values[0] + values[1]] if task.kind == "interval" else values

    def steps(self, place: int) -> list[tuple[Step, ...]]:
        """For each variant, the steps of one part."""
        task, lines = self._blueprint.tasks[place], list[Sequence[Step]]()
        for term in self._outline.steps[place]:
            route = self._outline.route[term]
            lines.append(self._worked_out(term, route.formula, place) if route else self._read_off(term))
            if legend := self._outline.legends.get(term):
                where = Step((r"\text{where }", *(rf"{each},\ " for each in legend[:-1]), legend[-1]))
                lines.append([where] * len(self._variants))
        if task.kind == "interval":
            lines.append([self._interval(task, column) for column in range(len(self._variants))])
        return list(zip(*lines, strict=True)) or [()] * len(self._variants)

    def _interval(self, task: Task, column: int) -> Step:
        terms = self._blueprint.needed_by(task)
        symbols = (self._fits.table[term.name].symbol for term in terms)
        numbers = (self._numbers(term)[column].text for term in terms)
        lower, upper = (number(written(float(f"{end:.12g}"))).text for end in self.answer(task, column))
        return Step((r" \pm ".join(symbols), "= " + r" \pm ".join(numbers), rf"= ({lower},\ {upper})"))

    def _numbers(self, term: Term) -> list[Piece]:
        if term not in self._written:
            self._written[term] = [number(written(value)) for value in self._values[term]]
        return self._written[term]

    def _read_off(self, term: Term) -> list[Step]:
        head = self._outline.heads[term]

        def step(text: str, result: Piece) -> Step:
            if text[0] == "<":
                return Step((f"{head} < {number(text[1:]).text}",), True)
            # R can print a small sum of squares as 0, which is no number to work from.
            return Step((f"{head} = {(number(text) if float(text) else result).text}",), bool(float(text)))

        return list(map(step, self._printed.get(term) or repeat("0"), self._numbers(term)))

    def _worked_out(self, term: Term, formula: Formula, place: int) -> list[Step]:
        def substituted(formula: Formula, row: int = 0, binding: int = SUM) -> list[str]:
            inputs = (
                [self._stated(name, variant, place, row) for variant in self._variants]
                if name in ("x", "y", "at", "x_point", "y_point")
                else self._numbers(self._fits.table.term(name, term.settings))
                for name in formula.inputs
            )
            return in_numbers(formula, list(zip(*inputs, strict=True)) or [()] * len(self._variants), binding)

        middles: Iterable[tuple[str, ...]] = repeat(())
        if added := summand(formula):
            gaps = ("" if n <= SUMMANDS_SHOWN else r"\cdots + " for n in self._fits.samples.n.tolist())
            shown = (substituted(added, row, PRODUCT) for row in (0, 1, -1))
            middles = [
                (f"= {first}", f"+ {second}", f"+ {gap}{last}")
                for first, second, last, gap in zip(*shown, gaps, strict=True)
            ]
        elif not {"x", "y"} & set(formula.inputs) and not isinstance(formula.tree, str):
            middles = [(f"= {text}",) for text in substituted(formula)]
        head = self._outline.heads[term]
        return [
            Step((head, *middle, f"= {result.text}"))
            for middle, result in zip(middles, self._numbers(term), strict=False)
        ]

    def _stated(self, name: str, variant: Variant, place: int, row: int) -> Piece:
        """A value as the sheet prints it, under a logarithm if its variable has one."""
        blueprint, settings = self._blueprint, variant.questions[place].settings
        axis = int(name.startswith("y"))
        row = int(settings["point"]) - 1 if name.endswith("_point") else row
        value = number(plain(settings["at"] if name == "at" else blueprint.data_of(variant)[axis][row]))
        is_logged = (blueprint.x, blueprint.y)[axis].logged
        return Piece(rf"\ln({value.at_least(SUM)})", ATOM) if is_logged else value
