"""What a student's data must achieve to be fair to mark."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from grader.exercise.blueprint import Task
from grader.generate.candidates import Candidates
from grader.generate.figures import is_excused, is_small, most_figures, weight_of
from grader.marking.bands import PartBands
from grader.regression.quantity import Weight
from grader.regression.samples import Mask

# What a breach costs says what is worth doing about it, up to fresh pivots or more figures for an essential
# guard. Each is more than all the lesser breaches can add up to.
WORTH_A_NUDGE, WORTH_MANY_NUDGES, WORTH_A_REDRAW, ESSENTIAL = 1, 10**3, 10**6, 10**9
# Mistakes that are nearly right cause redraws only while all redraws stay under the first share,
# or their own under the second.
REDRAW_BUDGET, OWN_BUDGET = 0.05, 0.015
# Trying again is hopeless for a mistake that passes more often than this.
HOPELESS = {Weight.CLASSIC: 0.9, Weight.ORDINARY: 0.7, Weight.NEAR: 0.5}


@dataclass(frozen=True)
class Guard:
    """A mistake that a draw should keep out of a part's band."""

    place: int  # among the part's mistakes
    however_rounded: bool = False
    cost: int = WORTH_A_NUDGE

    def breached(self, bands: PartBands) -> Mask:
        landing = bands.landings[self.place]
        return landing.may_pass if self.however_rounded else landing.passes


@dataclass(frozen=True)
class Plan:
    figures: dict[str, int]
    guards: dict[str, list[Guard]]
    # The share of students whose data had to give up their pivots, if that is enough to matter.
    bent: float = 0.0

    def costs(self, candidates: Candidates) -> NDArray[np.int_]:
        """What the breached guards add up to, with a row for each numeric part. Implausible draws have 0."""
        tasks, plausible = candidates.blueprint.numeric_tasks, candidates.plausible
        costs = np.zeros((len(tasks), len(plausible)), dtype=int)
        for cost, task in zip(costs, tasks, strict=True) if plausible.any() else ():
            bands = candidates.bands.of(task, self.figures[task.id])
            essential = ~bands.is_finite
            for guard in self.guards[task.id]:
                cost += guard.cost % ESSENTIAL * guard.breached(bands)
                essential |= guard.breached(bands) & (guard.cost >= ESSENTIAL)
            cost += ESSENTIAL * essential
        return costs * plausible


def guards_for(pilot: Candidates, figures: dict[str, int]) -> dict[str, list[Guard]]:
    blueprint = pilot.blueprint
    guards: dict[str, list[Guard]] = {name: [] for name in figures}
    optional: list[tuple[Mask, str, Guard]] = []
    redrawn = np.zeros(len(pilot.draws), dtype=bool)
    for task in blueprint.numeric_tasks:
        bands = pilot.bands.of(task, figures[task.id])
        for place, landing in enumerate(bands.landings):
            needed = _needed(pilot, task, place, bands)
            guards[task.id] += needed
            for guard in needed:
                redrawn |= guard.breached(bands)
            is_classic = weight_of(blueprint, task, landing.mistake) is Weight.CLASSIC
            for however_rounded in (False, True)[len(needed) :]:
                guard = Guard(place, however_rounded, WORTH_MANY_NUDGES if is_classic else WORTH_A_NUDGE)
                optional.append((guard.breached(bands), task.id, guard))
    # A classic mistake that is carried on mostly passes where it passed before, and one cure does for both.
    with_classics, chosen = max(REDRAW_BUDGET, 1.5 * redrawn.mean()), np.zeros_like(redrawn)
    budget = max(OWN_BUDGET, REDRAW_BUDGET - redrawn.mean())
    for breached, name, guard in sorted(optional, key=lambda option: option[0].mean()):
        is_classic = guard.cost == WORTH_MANY_NUDGES
        if is_classic and (redrawn | breached).mean() <= min(with_classics, HOPELESS[Weight.CLASSIC]):
            guards[name].append(replace(guard, cost=WORTH_A_REDRAW))
        elif (chosen | breached).mean() <= budget:
            chosen |= breached
            guards[name].append(replace(guard, cost=WORTH_A_REDRAW))
        elif breached.mean() <= HOPELESS[Weight.CLASSIC if is_classic else Weight.NEAR]:
            guards[name].append(guard)
    return guards


def _needed(pilot: Candidates, task: Task, place: int, bands: PartBands) -> list[Guard]:
    """The guards against a mistake that hold whatever they cost: none, one, or one for any rounding too."""
    blueprint, landing = pilot.blueprint, bands.landings[place]
    weight = weight_of(blueprint, task, landing.mistake)
    # Rounding an interval's ends can move its width as far as a wrong divisor does.
    if Weight.NEAR in (weight, landing.mistake.weight) or is_excused(blueprint, task, landing.mistake):
        return []
    is_classic = weight is Weight.CLASSIC
    # By hand a classic mistake must always be caught, if need be by calling for more figures.
    is_always = is_classic and is_small(blueprint)
    at_best = pilot.bands.of(task, most_figures(blueprint)).landings[place] if is_always else landing
    if at_best.passes.mean() > HOPELESS[weight]:
        return []
    needed = [Guard(place, cost=10 * WORTH_A_REDRAW + ESSENTIAL * is_classic)]
    if is_classic and at_best.may_pass.mean() <= HOPELESS[weight]:
        needed.append(Guard(place, however_rounded=True, cost=5 * WORTH_A_REDRAW + ESSENTIAL * is_always))
    return needed
