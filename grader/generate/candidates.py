"""A batch of drawn data sets, and the conditions that each must meet to be issued."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.document import Key, UnworkableExercise
from grader.generate.data import draw_data
from grader.generate.settings import draw_settings
from grader.generate.streams import Draw
from grader.marking.bands import Bands
from grader.regression.fits import Fits
from grader.regression.formula import Exact, parse
from grader.regression.line.diagnostics import condition_for
from grader.regression.quantity import Term
from grader.regression.samples import Array, Mask, all_finite

# Rounding is tried in every combination for this many of a choice's quantities.
MOST_ROUNDED_INPUTS = 8


class Condition(NamedTuple):
    text: str  # in the words of an error message
    keys: tuple[Key, ...]  # its place in the exercise file


Checks = Iterator[tuple[Condition, Mask]]


class Candidates:
    def __init__(self, blueprint: Blueprint, draws: Sequence[Draw]) -> None:
        self.blueprint, self.draws = blueprint, draws
        self.drawn = draw_data(blueprint, draws)
        self.fits = Fits(blueprint.table, blueprint.modelled(self.drawn.printed))
        self.settings = draw_settings(blueprint, self.fits, draws)
        for task in blueprint.tasks:
            for name, label in task.labels:
                self.fits.drawn[label] = blueprint.modelled_setting(name, self.settings[label])

    @cached_property
    def bands(self) -> Bands:
        return Bands(self.blueprint, self.fits)

    @property
    def scatter(self) -> Array:
        """σ̂²/σ²; NaN for real data."""
        parameters = self.drawn.parameters
        return self.fits["sigma2"] / (np.nan if parameters is None else parameters[2] ** 2)

    def holds(
        self, condition: bool | str, task: Task | None = None, rounded: Mapping[Term, Array] = {}
    ) -> Mask:
        if isinstance(condition, bool):
            return np.full(len(self.draws), condition)

        def value_of(name: str) -> Array:
            term = self.blueprint.term(task, name) if task else Term(name)
            return rounded[term] if term in rounded else self.fits.value(term)

        return parse(condition).evaluate(Exact(self.fits.samples), value_of) > 0

    def right_options(self, task: Task, rounded: Mapping[Term, Array] = {}) -> Mask:
        """One row for each option. `rounded` replaces some exact values."""
        return np.array([self.holds(option.right, task, rounded) for option in task.part.options])

    def _survives_rounding(self, task: Task) -> Mask:
        """Whether a student who rounds as the sheet allows is led to the same option."""
        blueprint, exact = self.blueprint, self.right_options(task)
        # Measures of faults have no symbol: they are judged by eye, not calculated.
        terms = [
            term
            for term in blueprint.needed_by(task)
            if term in blueprint.routes.known
            and blueprint.table[term.name].symbol
            and not blueprint.table[term.name].never_rounded
        ][:MOST_ROUNDED_INPUTS]
        figures, derivation = blueprint.exercise.figures, blueprint.routes.derivation
        with np.errstate(all="ignore"):
            spans = [self.bands.reach(figures).held(derivation(term)) for term in terms]
        corners = (dict(zip(terms, corner, strict=True)) for corner in product(*spans))
        return np.asarray(
            np.all([self.right_options(task, corner) == exact for corner in corners], axis=(0, 1))
        )

    @cached_property
    def unmet(self) -> dict[Condition, Mask]:
        """For each condition, the data sets that break it. One that has no line breaks nothing further."""
        unmet: dict[Condition, Mask] = {}
        has_line = np.ones(len(self.draws), dtype=bool)
        for condition, holds in self._conditions_for_a_line():
            unmet[condition] = has_line & ~holds
            has_line = has_line & holds
        further = chain(self._conditions_on_data(), self._conditions_on_parts())
        return unmet | {condition: has_line & ~holds for condition, holds in further}

    def _conditions_for_a_line(self) -> Checks:
        samples, is_real = self.fits.samples, bool(self.blueprint.exercise.rows)
        advice = "raise n" if is_real else "widen x.range, or give x more decimals"
        varies = np.ptp(self.drawn.printed.x, axis=0) > 0
        yield Condition(f"x takes at least two values ({advice})", ("data", "x")), varies
        text = "every value is finite, and above 0 if logged (check beta0, beta1 and decimals)"
        yield Condition(text, ("data", "y")), all_finite([samples.x, samples.y])
        advice = "use data with some scatter" if is_real else "raise sigma, or give y more decimals"
        text = f"the points are not exactly on a line ({advice})"
        yield Condition(text, ("data", "file" if is_real else "sigma")), self.fits["rss"] > 0

    def _conditions_on_data(self) -> Checks:
        data, printed = self.blueprint.exercise.data, self.drawn.printed
        for axis, variable, values in (("x", data.x, printed.x), ("y", data.y, printed.y)):
            if variable.min is not None:
                text = f"every {axis} is at least {axis}.min, {variable.min:g}"
                yield Condition(text, ("data", axis, "min")), values.min(axis=0) >= variable.min
            if variable.max is not None:
                text = f"every {axis} is at most {axis}.max, {variable.max:g}"
                yield Condition(text, ("data", axis, "max")), values.max(axis=0) <= variable.max
        if data.x.range:
            # Half a unit of room, as the ends of a range need not be printable values.
            low, high = data.x.range
            room = 0.5 * 10.0 ** -(data.x.decimals or 0)
            far_point = np.array([fault == "leverage" for fault in self.drawn.faults] or False)
            within = (printed.x.min(axis=0) >= low - room) & (
                (printed.x.max(axis=0) <= high + room) | far_point
            )
            yield Condition("every x is within x.range", ("data", "x", "range")), within
        for fault in dict.fromkeys(data.fault):
            text = f"the plots show `{fault}` plainly (raise n, even out x, or give y more decimals)"
            shown = self.holds(condition_for(fault)) | (np.array(self.drawn.faults) != fault)
            yield Condition(text, ("data", "fault")), shown
        for place, required in enumerate(data.require):
            yield Condition(f"`{required}` holds", ("data", "require", place)), self.holds(required)

    def _conditions_on_parts(self) -> Checks:
        for place, task in enumerate(self.blueprint.tasks):
            condition = partial(Condition, keys=("parts", place))
            if task.term:
                yield condition(f"{task.id} has a finite answer"), all_finite(self.fits.answer(task.term))
                continue
            yield condition(f"{task.id} has exactly one right option"), self.right_options(task).sum(0) == 1
            if not self.blueprint.is_fixed:
                text = f"{task.id} is not a close call (`{task.part.clear}`)"
                yield condition(text), self.holds(task.part.clear or True, task)
                text = f"rounding cannot change the right option of {task.id} (raise `figures`)"
                yield condition(text), self._survives_rounding(task)

    @property
    def plausible(self) -> Mask:
        return ~np.asarray(np.any(list(self.unmet.values()), axis=0))

    def refusal(self) -> UnworkableExercise:
        """Names the conditions that these draws break most often."""
        shares = {condition: broken.mean() for condition, broken in self.unmet.items()}
        first, *others = sorted(shares, key=lambda condition: -shares[condition])
        if self.blueprint.is_fixed:
            problem = f"the data do not meet this condition: {first.text}."
        else:
            worst = [first, *(condition for condition in others[:2] if shares[condition] >= 0.2)]
            listed = "; ".join(f"{each.text} (unmet in {shares[each]:.0%} of draws)" for each in worst)
            problem = (
                f"gave up drawing data that meet every condition: {listed}. "
                "Change the values under `data`, or loosen the condition."
            )
        return UnworkableExercise(self.blueprint.name, first.keys, problem)
