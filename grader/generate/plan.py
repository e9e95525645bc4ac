"""Decides, once for an exercise, how many figures each part needs and which mistakes cause a redraw.

The decision comes from a pilot run with a fixed seed, so it is the same for every student and class.
"""

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.exercise.document import UnworkableExercise
from grader.generate.candidates import Candidates
from grader.generate.figures import (
    VAGUE_WHEN_SMALL,
    figures_for,
    fit_for_reuse,
    is_sharp,
    is_small,
    is_swamped,
    most_figures,
    weight_of,
)
from grader.generate.guards import ESSENTIAL, Guard, Plan
from grader.generate.pilot import STUCK_BUDGET, draw_pilot, try_out
from grader.regression.quantity import Weight
from grader.regression.samples import Mask

# Mistakes that are nearly right cause redraws only while all redraws stay under this share.
REDRAW_BUDGET = 0.05
# Fresh pivots for more than this share of students earn a warning.
NOTICEABLY_BENT = 0.1
# Redrawing is hopeless for a mistake that passes more often than this.
HOPELESS = {Weight.CLASSIC: 0.9, Weight.ORDINARY: 0.7, Weight.NEAR: 0.5}


def make_plan(blueprint: Blueprint) -> Plan:
    pilot, plausible_share = draw_pilot(blueprint)
    plan = _fair_plan(pilot, plausible_share)
    for task in blueprint.numeric_tasks:
        if not task.part.tolerance and is_swamped(pilot, task, plan.figures[task.id]):
            advice = "use `show: file`"
            if blueprint.by_hand and blueprint.output_cells:
                advice = "show the output or the data but not both"
            raise UnworkableExercise(
                blueprint.name,
                ("parts", blueprint.tasks.index(task)),
                f"rounding moves {task.id} so far that wrong answers would pass. "
                f"Raise sigma, {advice}, or ask for something else.",
            )
    return plan


def _fair_plan(pilot: Candidates, plausible_share: float) -> Plan:
    blueprint = pilot.blueprint
    tasks, default = blueprint.numeric_tasks, blueprint.exercise.figures
    keeps_rule = is_small(blueprint) and all(
        is_sharp(task, VAGUE_WHEN_SMALL, pilot.bands.of(task, default)) for task in tasks
    )
    figures = {task.id: default if keeps_rule else figures_for(pilot, task) for task in tasks}
    excused: set[str] = set()
    while True:
        figures = fit_for_reuse(blueprint, figures)
        plan = Plan(figures, _guards(pilot, figures, excused))
        breached = (plan.costs(pilot) >= ESSENTIAL).any(axis=0).mean()
        # A trial could find no more students in trouble than first draws that fail.
        if breached <= STUCK_BUDGET and breached + 1 - plausible_share <= NOTICEABLY_BENT:
            return plan
        trial = try_out(blueprint, plan)
        needy = [name for name in trial.in_the_way if figures[name] < most_figures(blueprint)]
        # Redraws that hold the pivots bias nothing, so any number of them is better than another rule.
        if trial.stuck <= STUCK_BUDGET or not needy:
            bent = trial.stuck + trial.implausible
            is_normal = not blueprint.exercise.rows and not blueprint.exercise.data.fault
            return Plan(figures, plan.guards, bent * (is_normal and bent > NOTICEABLY_BENT))
        if keeps_rule and not excused and _caught_earlier(blueprint).issuperset(needy):
            excused = set(needy)
        else:
            if keeps_rule:
                # With the rule given up, every part that gains from another figure has it.
                needy = [task.id for task in tasks if task.id in needy or figures_for(pilot, task) > default]
            keeps_rule, excused = False, set()
            figures = figures | {name: figures[name] + 1 for name in needy}


def _caught_earlier(blueprint: Blueprint) -> set[str]:
    """The parts whose inherited mistakes cost an earlier part, so that follow-through excuses them."""
    caught: set[str] = set()
    parts = set()
    for task in blueprint.numeric_tasks:
        mistakes = [mistake for _, mistake in blueprint.mistakes_of(task)]
        if (inherited := {mistake.name for mistake in mistakes if mistake.inherited}) and inherited & caught:
            parts.add(task.id)
        caught |= {mistake.name for mistake in mistakes if not mistake.inherited}
    return parts


def _guards(pilot: Candidates, figures: dict[str, int], excused: set[str]) -> dict[str, list[Guard]]:
    """In the `excused` parts, no inherited mistake is worth another rule or other pivots."""
    blueprint = pilot.blueprint
    finest = most_figures(blueprint)
    guards: dict[str, list[Guard]] = {name: [] for name in figures}
    optional: list[tuple[Mask, str, Guard]] = []
    redrawn = np.zeros(1, dtype=bool)
    for task in blueprint.numeric_tasks:
        bands = pilot.bands.of(task, figures[task.id])
        for place, landing in enumerate(bands.landings):
            weight = weight_of(blueprint, task, landing.mistake)
            is_classic = weight is Weight.CLASSIC
            # By hand a classic mistake must always be caught, if need be by calling for more figures.
            is_essential = is_classic and not (task.id in excused and landing.mistake.inherited)
            is_always = is_essential and is_small(blueprint)
            at_best = pilot.bands.of(task, finest).landings[place] if is_always else landing
            if at_best.passes.mean() > HOPELESS[weight]:
                continue
            wanted = [] if weight is Weight.NEAR else [Guard(place, essential=is_essential, cost=10)]
            if is_classic and at_best.may_pass.mean() <= HOPELESS[weight]:
                wanted.append(Guard(place, however_rounded=True, essential=is_always, cost=5))
            guards[task.id] += wanted
            for guard in wanted:
                redrawn = redrawn | guard.breached(bands)
            for guard in (Guard(place), Guard(place, however_rounded=True)):
                optional.append((guard.breached(bands), task.id, guard))
    budget = max(REDRAW_BUDGET, 1.5 * redrawn.mean())
    for breached, name, guard in sorted(optional, key=lambda option: option[0].mean()):
        is_rare = (breached & ~redrawn).mean() <= REDRAW_BUDGET / 5
        if breached.mean() <= HOPELESS[Weight.NEAR] and (is_rare or (redrawn | breached).mean() <= budget):
            redrawn = redrawn | breached
            guards[name].append(guard)
    return guards
