"""Tries an exercise on made-up students with a fixed seed, before any real one is drawn."""

from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from grader.exercise.blueprint import BATCH_POINTS, Blueprint
from grader.generate.candidates import Candidates
from grader.generate.errors import HELD_ATTEMPTS
from grader.generate.guards import ESSENTIAL, REDRAW_BUDGET, Plan, with_redraws
from grader.generate.search import Search
from grader.generate.streams import Draw, student_key

PILOT_SIZE = 400
PILOT_ROUNDS = 10
LEAST_PLAUSIBLE_SHARE = 0.005
# The shares of students that may need more scatter, or fresh pivots, before σ̂² is noticeably biased.
STRETCH_BUDGET, STUCK_BUDGET = 0.12, 0.05
# Fresh pivots for more than this share of students earn a warning.
NOTICEABLY_BENT = 0.1
TRIAL_SIZE, TRIAL_ROUNDS = 120, (1, 2, 5, 16, HELD_ATTEMPTS)
# The long rounds take only so many: were more students stuck, the plan would fail anyway.
MOST_TRIED_AGAIN = 30
BUDGET_SIZE, BUDGET_NUDGES = 150, 2


def _pilot_draws(students: range) -> list[Draw]:
    return [Draw(student_key("", "pilot", str(student))) for student in students]


def draw_pilot(blueprint: Blueprint) -> tuple[Candidates, float]:
    """Plausible data sets, and the share of draws that were."""
    size = 1 if blueprint.is_fixed else int(np.clip(BATCH_POINTS // blueprint.largest_n, 25, PILOT_SIZE))
    kept: list[Draw] = []
    for turn in range(1 if blueprint.is_fixed else PILOT_ROUNDS):
        candidates = Candidates(blueprint, _pilot_draws(range(turn * size, (turn + 1) * size)))
        kept += compress(candidates.draws, candidates.plausible)
        if len(kept) >= size / 2:
            break
    share = len(kept) / ((turn + 1) * size)
    if share < LEAST_PLAUSIBLE_SHARE:
        raise candidates.refusal()
    return candidates if share == 1 else Candidates(blueprint, kept), share


class Trial(NamedTuple):
    """How pilot students fare. The numbers are shares of them all."""

    stuck: float  # no draw with their own pivots is fair, nor with more scatter if few need that
    implausible: float  # no draw with their own pivots is plausible
    in_the_way: list[str]  # the parts that are most to blame


def try_out(pilot: Candidates, plan: Plan, plausible_share: float) -> Trial:
    """Stops once the outcome is plain. It leaves out nudges, as a redraw cures all that they do."""
    blueprint = pilot.blueprint
    breached = (plan.costs(pilot) >= ESSENTIAL).any(axis=0).mean()
    if _is_tolerable(breached, 1 - plausible_share):
        return Trial(breached, 1 - plausible_share, [])
    keys = [draw.key for draw in _pilot_draws(range(1 if blueprint.is_fixed else TRIAL_SIZE))]
    search = Search(blueprint, plan, keys)
    for attempts in pairwise(TRIAL_ROUNDS):
        unfair, implausible = search.unfair(), search.implausible
        if _is_tolerable(len(unfair) / len(keys), len(implausible) / len(keys)):
            break
        search.redraw(implausible + unfair[: MOST_TRIED_AGAIN if attempts[0] > 2 else None], attempts)
    stretched = search.unfair()
    breaches = (np.array([search.best[key].by_part for key in stretched]) >= ESSENTIAL).sum(axis=0)
    blamed = compress(blueprint.numeric_tasks, breaches >= breaches.max() / 2) if breaches.any() else ()
    if STUCK_BUDGET < len(stretched) / len(keys) <= STRETCH_BUDGET:
        search.add_scatter()
    return Trial(
        stuck=len(search.unfair()) / len(keys),
        implausible=len(search.implausible) / len(keys),
        in_the_way=[task.id for task in blamed],
    )


def budgeted(pilot: Candidates, plan: Plan) -> Plan:
    """The plan, with redraws for as many guards as they can be spent on once nudges have failed."""
    blueprint, students = pilot.blueprint, min(len(pilot.draws), BUDGET_SIZE)
    breached = plan.costs(pilot).any(axis=0)
    if blueprint.exercise.rows or breached.mean() <= REDRAW_BUDGET:
        return with_redraws(plan, pilot, 1, len(pilot.draws))
    needy = compress(pilot.draws[:students], breached)
    nudged = [draw._replace(nudge=nudge) for draw in needy for nudge in range(BUDGET_NUDGES + 1)]
    return with_redraws(plan, Candidates(blueprint, nudged), BUDGET_NUDGES + 1, students)


def _is_tolerable(unfair: float, implausible: float) -> bool:
    return unfair <= STUCK_BUDGET and unfair + implausible <= NOTICEABLY_BENT
