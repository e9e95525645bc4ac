"""Tries a plan on the pilot's students, for no longer than it takes to see how they fare."""

from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from grader.generate.candidates import Candidates
from grader.generate.guards import ESSENTIAL, REDRAW_BUDGET, Plan, with_redraws
from grader.generate.pilot import pilot_draws
from grader.generate.search import HELD_ROUNDS, Search

# The shares of students that may need more scatter, or fresh pivots, before σ̂² is noticeably biased.
STRETCH_BUDGET, STUCK_BUDGET = 0.12, 0.05
# The share by which that scatter may raise the mean of σ̂².
MOST_BIAS = 0.02
# Fresh pivots for more than this share of students earn a warning.
NOTICEABLY_BENT = 0.1
TRIAL_SIZE, NUDGES_TRIED = 120, 2
# The longer rounds take only so many: were more students stuck, the plan would fail anyway.
MOST_TRIED_AGAIN = 30


class Trial(NamedTuple):
    """The numbers are shares of all students."""

    plan: Plan  # with the redraws that it can afford
    stuck: float  # no draw with their own pivots is fair, nor with more scatter if few need that
    implausible: float  # no draw with their own pivots is plausible
    in_the_way: list[str]  # the parts that are most to blame


def try_out(pilot: Candidates, plan: Plan, plausible_share: float) -> Trial:
    blueprint, breached = pilot.blueprint, plan.costs(pilot).sum(axis=0) > 0
    tries, each, students = pilot, 1, len(pilot.draws)
    # By hand, nudges cure so much that first draws say little.
    if blueprint.by_hand and not blueprint.exercise.rows and breached[:TRIAL_SIZE].mean() > REDRAW_BUDGET:
        each, students = NUDGES_TRIED + 1, min(students, TRIAL_SIZE)
        needy = compress(pilot.draws[:students], breached)
        tries = Candidates(blueprint, [draw._replace(nudge=nudge) for draw in needy for nudge in range(each)])
    is_unfair = (plan.costs(tries).sum(axis=0) >= ESSENTIAL) | ~tries.plausible
    unfair = [draw.key for draw in compress(tries.draws[::each], is_unfair.reshape(-1, each).all(axis=1))]
    trial = Trial(with_redraws(plan, tries, each, students), len(unfair) / students, 1 - plausible_share, [])
    if _is_tolerable(trial):
        return trial
    if plausible_share < 1:
        # The pilot has only those whose first draw was plausible.
        students, unfair = TRIAL_SIZE, [draw.key for draw in pilot_draws(range(TRIAL_SIZE))]
    return _redrawn(
        Search(blueprint, plan, unfair), trial, students, [task.id for task in blueprint.numeric_tasks]
    )


def _redrawn(search: Search, trial: Trial, students: int, parts: list[str]) -> Trial:
    def so_far() -> Trial:
        return Trial(trial.plan, len(search.unfair()) / students, len(search.implausible) / students, [])

    for attempts in pairwise(HELD_ROUNDS):
        search.redraw(
            search.implausible + search.unfair()[: MOST_TRIED_AGAIN if attempts[0] > 1 else None], attempts
        )
        if _is_tolerable(so_far()):
            return so_far()
    breaches = (np.array([search.best[key].by_part for key in search.unfair()]) >= ESSENTIAL).sum(axis=0)
    blamed = list(compress(parts, breaches >= breaches.max() / 2)) if breaches.any() else []
    held, stretched = so_far(), [key for key in search.unfair() if key in search.first]
    if STUCK_BUDGET < held.stuck <= STRETCH_BUDGET:
        search.add_scatter()
    bias = sum(search.best[key].scatter - search.first[key].scatter for key in stretched) / students
    return (held if bias > MOST_BIAS else so_far())._replace(in_the_way=blamed)


def _is_tolerable(trial: Trial) -> bool:
    return trial.stuck <= STUCK_BUDGET and trial.stuck + trial.implausible <= NOTICEABLY_BENT
