"""What a student's data must achieve to be fair to mark."""

from collections.abc import Iterator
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
# The share of students who may need a redraw for guards that are not essential, judged after a few nudges.
# Further nudges cure some of those. A mistake that passes with no early rounding gets the larger share.
REDRAW_BUDGET, IF_ROUNDED_AS_ASKED = 0.06, 0.11
# Trying again is hopeless for a mistake that passes more often than this.
HOPELESS = {Weight.CLASSIC: 0.9, Weight.ORDINARY: 0.7, Weight.NEAR: 0.5}


@dataclass(frozen=True)
class Guard:
    """A mistake that a draw should keep out of a part's band."""

    place: int  # among the part's mistakes
    however_rounded: bool = False
    cost: int = WORTH_A_NUDGE
    essential: bool = False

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
                cost += guard.cost * guard.breached(bands)
                essential |= guard.breached(bands) & guard.essential
            cost += ESSENTIAL * essential
        return costs * plausible


def guards_for(pilot: Candidates, figures: dict[str, int]) -> dict[str, list[Guard]]:
    """Guards against all that is not hopeless. So far, only the essential ones are worth a redraw."""
    return {
        task.id: [
            guard
            for place in range(len(pilot.blueprint.mistakes_of(task)))
            for guard in _against(pilot, task, place, figures[task.id])
        ]
        for task in pilot.blueprint.numeric_tasks
    }


def _against(pilot: Candidates, task: Task, place: int, figures: int) -> Iterator[Guard]:
    blueprint, bands = pilot.blueprint, pilot.bands.of(task, figures)
    mistake = bands.landings[place].mistake
    weight = weight_of(blueprint, task, mistake)
    # Rounding an interval's ends can move its width as far as a wrong divisor does, so that stays a near one.
    is_classic = weight is mistake.weight is Weight.CLASSIC
    is_essential = is_classic and not is_excused(blueprint, task, mistake)
    # By hand a classic mistake must always be caught, if need be by calling for more figures.
    is_always = is_classic and is_small(blueprint)
    at_best = pilot.bands.of(task, most_figures(blueprint)) if is_always else bands
    cost = WORTH_A_NUDGE if weight is Weight.NEAR else WORTH_MANY_NUDGES
    for guard in (
        Guard(place, False, 2 * cost, is_essential),
        Guard(place, True, cost, is_essential and is_always),
    ):
        if guard.breached(at_best).mean() <= HOPELESS[weight]:
            yield guard


def with_redraws(plan: Plan, tries: Candidates, each: int, students: int) -> Plan:
    """Makes guards worth a redraw, the weightiest first, for as long as that redraws few of these students.
    `tries` has `each` columns for every one whose first draw breached a guard."""
    bands = {task.id: tries.bands.of(task, plan.figures[task.id]) for task in tries.blueprint.numeric_tasks}
    stuck = {
        (name, guard): (guard.breached(bands[name]) | ~tries.plausible).reshape(-1, each).all(axis=1)
        for name, guards in plan.guards.items()
        for guard in guards
    }
    anyway = np.any([mask for (_, guard), mask in stuck.items() if guard.essential], axis=0)
    redrawn = np.zeros(len(tries.draws) // each, dtype=bool)
    guards: dict[str, list[Guard]] = {name: [] for name in plan.guards}
    for name, guard in sorted(
        stuck, key=lambda key: (key[1].however_rounded, -key[1].cost, stuck[key].sum())
    ):
        more = redrawn | (stuck[name, guard] & ~anyway)
        budget = REDRAW_BUDGET if guard.however_rounded else IF_ROUNDED_AS_ASKED
        is_worth_it = bool(more.sum() <= max(budget * students, redrawn.sum()))
        redrawn = more if is_worth_it else redrawn
        guards[name].append(replace(guard, cost=guard.cost + WORTH_A_REDRAW * is_worth_it))
    return replace(plan, guards=guards)
