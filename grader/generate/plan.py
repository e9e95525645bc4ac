"""Decides, once for an exercise, how many figures each part needs and which mistakes cause a redraw.

The decision comes from a pilot run with a fixed seed, so it is the same for every student and class.
"""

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
)
from grader.generate.guards import Plan, guards_for
from grader.generate.pilot import draw_pilot
from grader.generate.trial import NOTICEABLY_BENT, STUCK_BUDGET, try_out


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
    while True:
        figures = fit_for_reuse(blueprint, figures)
        trial = try_out(pilot, Plan(figures, guards_for(pilot, figures)), plausible_share)
        needy = [name for name in trial.in_the_way if figures[name] < most_figures(blueprint)]
        # Redraws that hold the pivots bias nothing, so any number of them is better than another rule.
        if trial.stuck <= STUCK_BUDGET or not needy:
            bent = trial.stuck + trial.implausible
            is_normal = not blueprint.exercise.rows and not blueprint.exercise.data.fault
            return Plan(figures, trial.plan.guards, bent * (is_normal and bent > NOTICEABLY_BENT))
        if keeps_rule:
            # With the rule given up, every part that gains from another figure has it.
            needy = [task.id for task in tasks if task.id in needy or figures_for(pilot, task) > default]
        keeps_rule, figures = False, figures | {name: figures[name] + 1 for name in needy}
