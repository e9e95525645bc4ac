"""A batch of drawn data sets, and the conditions that each must meet to be issued."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint, Task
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
    def unmet(self) -> dict[str, Mask]:
        """For each condition, in the words of an error message, the data sets that break it."""
        exercise, printed = self.blueprint.exercise, self.drawn.printed
        data = exercise.data
        met = {
            "x takes at least two values (widen x.range, or give x more decimals)": np.ptp(printed.x, axis=0)
            > 0,
            "every value is finite, and above 0 if logged (check beta0, beta1 and decimals)": np.isfinite(
                [self.fits.samples.x, self.fits.samples.y]
            ).all(axis=(0, 1)),
            "the points are not exactly on a line (raise sigma, or give y more decimals)": self.fits["rss"]
            > 0,
        }
        for axis, variable, values in (("x", data.x, printed.x), ("y", data.y, printed.y)):
            if variable.min is not None:
                met[f"every {axis} is at least {axis}.min, {variable.min:g}"] = (
                    values.min(axis=0) >= variable.min
                )
            if variable.max is not None:
                met[f"every {axis} is at most {axis}.max, {variable.max:g}"] = (
                    values.max(axis=0) <= variable.max
                )
        if data.x.range:
            # Half a unit of room, as the ends of a range need not be printable values.
            low, high = data.x.range
            room = 0.5 * 10.0 ** -(data.x.decimals or 0)
            far_point = np.array([fault == "leverage" for fault in self.drawn.faults] or False)
            met["every x is within x.range"] = (printed.x.min(axis=0) >= low - room) & (
                (printed.x.max(axis=0) <= high + room) | far_point
            )
        for fault in dict.fromkeys(data.fault):
            shown = self.holds(condition_for(fault))
            met[
                f"the plots show `{fault}` plainly (raise n, spread x more evenly, or give y more decimals)"
            ] = shown | (np.array(self.drawn.faults) != fault)
        met |= {f"`{condition}` holds": self.holds(condition) for condition in data.require}
        for task in self.blueprint.tasks:
            if task.term:
                met[f"{task.id} has a finite answer"] = all_finite(self.fits.answer(task.term))
            else:
                met[f"{task.id} has exactly one right option"] = self.right_options(task).sum(axis=0) == 1
                if not self.blueprint.is_fixed:
                    met[f"{task.id} is not a close call (`{task.part.clear}`)"] = self.holds(
                        task.part.clear or True, task
                    )
                    met[f"rounding cannot change the right option of {task.id} (raise `figures`)"] = (
                        self._survives_rounding(task)
                    )
        return {condition: ~holds for condition, holds in met.items()}

    @property
    def plausible(self) -> Mask:
        return ~np.asarray(np.any(list(self.unmet.values()), axis=0))

    def only_plausible(self) -> "Candidates | None":
        kept = [draw for draw, keep in zip(self.draws, self.plausible, strict=True) if keep]
        if len(kept) == len(self.draws):
            return self
        return Candidates(self.blueprint, kept) if kept else None

    def refusal(self) -> GraderError:
        """Names the conditions that these draws break most often."""
        shares = sorted(
            ((broken.mean(), condition) for condition, broken in self.unmet.items()), reverse=True
        )
        if self.blueprint.is_fixed:
            return GraderError(f"{self.blueprint.name}: its data do not meet this condition: {shares[0][1]}.")
        worst = [
            f"{condition} (unmet in {share:.0%} of draws)" for share, condition in shares[:3] if share >= 0.2
        ]
        return GraderError(
            f"{self.blueprint.name}: gave up drawing data that meet every condition: "
            f"{'; '.join(worst or [shares[0][1]])}. Change the ranges under `data`, or loosen the condition."
        )
