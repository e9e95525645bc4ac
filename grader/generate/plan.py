"""Decides, once for an exercise, how many figures each part needs and which mistakes cause a redraw.

The decision comes from a pilot run with a fixed seed, so it is the same for every student and class.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from grader.exercise.blueprint import BATCH_POINTS, Blueprint, Task
from grader.exercise.document import UnworkableExercise
from grader.generate.candidates import Candidates
from grader.generate.guards import ESSENTIAL, Guard, Plan
from grader.generate.search import Search
from grader.generate.streams import Draw, student_key
from grader.marking.bands import NOTICEABLE_WIDTH, PartBands, answered_before
from grader.regression.quantity import Mistake, Weight
from grader.regression.samples import Mask

PILOT_SIZE = 400
PILOT_ROUNDS = 10
LEAST_PLAUSIBLE_SHARE = 0.005
# By-hand exercises up to this size keep the sheet's rule unless a classic mistake cannot be told apart.
SMALL_N = 15
# A mistake that passes more often than this is not passing by chance.
CHANCE = 0.04
# Mistakes that are nearly right cause redraws only while all redraws stay under this share.
REDRAW_BUDGET = 0.05
# Redrawing is hopeless for a mistake that passes more often than this.
HOPELESS = {Weight.CLASSIC: 0.9, Weight.ORDINARY: 0.7, Weight.NEAR: 0.5}
# A part whose typical band reaches further than this share of its key asks for more figures.
VAGUE, VAGUE_WHEN_SMALL = 0.05, 0.5
# The share of students that may need fresh pivots before σ̂² is noticeably biased.
STUCK_BUDGET = 0.05
TRIAL_SIZE, FIRST_TO_TRY, PLAINLY_STUCK = 120, 24, 0.25
MOST_EXTRA_FIGURES = {Weight.CLASSIC: 6, Weight.ORDINARY: 2, Weight.NEAR: 1}


def _pilot_draws(students: range) -> list[Draw]:
    return [Draw(student_key("", "pilot", str(student))) for student in students]


def _pilot(blueprint: Blueprint) -> tuple[Candidates, float]:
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


def make_plan(blueprint: Blueprint) -> Plan:
    pilot, plausible_share = _pilot(blueprint)
    plan = _fair_plan(pilot, plausible_share)
    for task in blueprint.numeric_tasks:
        if not task.part.tolerance and _is_swamped(pilot, task, plan.figures[task.id]):
            advice = "use `show: file`" if blueprint.by_hand else "show the data"
            raise UnworkableExercise(
                blueprint.name,
                ("parts", blueprint.tasks.index(task)),
                f"rounding moves {task.id} so far that wrong answers would pass. "
                f"Raise sigma, {advice}, or ask for something else.",
            )
    return plan


def _is_swamped(pilot: Candidates, task: Task, figures: int) -> bool:
    blueprint, bands = pilot.blueprint, pilot.bands.of(task, figures)
    if blueprint.by_hand and not _is_sharp(task, NOTICEABLE_WIDTH, bands):
        finest = blueprint.exercise.figures + _most_extra(blueprint, Weight.CLASSIC)
        return not _is_sharp(task, NOTICEABLE_WIDTH, pilot.bands.of(task, finest))
    return not _is_sharp(task, VAGUE_WHEN_SMALL, bands)


def _fair_plan(pilot: Candidates, plausible_share: float) -> Plan:
    blueprint = pilot.blueprint
    tasks, default = blueprint.numeric_tasks, blueprint.exercise.figures
    most = default + _most_extra(blueprint, Weight.CLASSIC)
    keeps_rule = _is_small(blueprint) and all(
        _is_sharp(task, VAGUE_WHEN_SMALL, pilot.bands.of(task, default)) for task in tasks
    )
    figures = {task.id: default if keeps_rule else _figures_for(pilot, task) for task in tasks}
    while True:
        figures = _fit_for_reuse(blueprint, figures)
        plan = Plan(figures, _guards(pilot, figures))
        breached = (plan.costs(pilot) >= ESSENTIAL).any(axis=0)
        if plausible_share * (1 - breached.mean()) >= 1 - STUCK_BUDGET:
            return plan
        stuck, implausible, redrawn, in_the_way = _trial(blueprint, plan)
        needy = [name for name in in_the_way if figures[name] < most]
        # Redraws that hold the pivots bias nothing, so any number of them is better than another rule.
        will_do = stuck - implausible <= STUCK_BUDGET and (keeps_rule or redrawn <= REDRAW_BUDGET)
        if will_do or not needy:
            is_normal = not blueprint.exercise.rows and not blueprint.exercise.data.fault
            return Plan(figures, plan.guards, stuck * (is_normal and stuck > 2 * STUCK_BUDGET))
        keeps_rule = False
        figures = figures | {name: figures[name] + 1 for name in needy}


def _fit_for_reuse(blueprint: Blueprint, figures: dict[str, int]) -> dict[str, int]:
    """On paper, students work on from their answers, so each needs the figures of the parts that use it."""
    figures, tasks = dict(figures), blueprint.numeric_tasks
    for later, earlier in combinations(reversed(tasks), 2) if blueprint.by_hand else ():
        used = blueprint.routes.used_for(blueprint.needed_by(later), answered_before(blueprint, later))
        rounded = {term for term in used if not blueprint.table[term.name].never_rounded}
        if earlier.kind != "interval" and not rounded.isdisjoint(blueprint.needed_by(earlier)):
            figures[earlier.id] = max(figures[earlier.id], figures[later.id])
    return figures


def _is_small(blueprint: Blueprint) -> bool:
    return blueprint.by_hand and blueprint.largest_n <= SMALL_N


def _most_extra(blueprint: Blueprint, weight: Weight) -> int:
    # R prints four figures, so a sheet with nothing else on it cannot ask for more.
    has_data = blueprint.by_hand or blueprint.given.software
    return MOST_EXTRA_FIGURES[weight] if has_data else int(blueprint.exercise.figures < 4)


def _weight(blueprint: Blueprint, task: Task, mistake: Mistake) -> Weight:
    # With many points the normal tail is nearly right, and nobody has a use for a p-value to six figures.
    is_lesser = task.is_p_value and mistake.weight is Weight.CLASSIC and not _is_small(blueprint)
    return Weight.NEAR if is_lesser or _is_unlikely(blueprint, mistake) else mistake.weight


def _is_unlikely(blueprint: Blueprint, mistake: Mistake) -> bool:
    """Such a mistake is no reason to ask for more figures than software prints."""
    return mistake.inherited and not blueprint.by_hand


def _is_sharp(task: Task, limit: float, bands: PartBands) -> bool:
    # Tails move far more than the statistics that give them, and are read only for their size.
    return task.is_p_value or bool(np.median(bands.width) <= limit)


def _separates(place: int, bands: PartBands) -> bool:
    landing = bands.landings[place]
    is_strict = landing.mistake.weight is Weight.CLASSIC
    return bool((landing.may_pass if is_strict else landing.passes).mean() <= CHANCE)


def _figures_for(pilot: Candidates, task: Task) -> int:
    """The fewest figures that give a useful band, and tell apart every mistake that more figures can."""
    blueprint, default = pilot.blueprint, pilot.blueprint.exercise.figures

    def fewest(weight: Weight, will_do: Callable[[PartBands], bool]) -> int:
        levels = range(default, default + _most_extra(blueprint, weight) + 1)
        return next((figures for figures in levels if will_do(pilot.bands.of(task, figures))), default)

    needed = [fewest(Weight.CLASSIC, partial(_is_sharp, task, VAGUE))]
    for place, (term, mistake) in enumerate(blueprint.mistakes_of(task)):
        is_read_off = term.name in blueprint.output_cells - blueprint.hidden and not term.settings
        is_excused = (_is_small(blueprint) and mistake.weight is Weight.NEAR) or (
            is_read_off and not blueprint.output_cells.issuperset(mistake.formula.inputs)
        )
        if not (is_excused or _is_unlikely(blueprint, mistake)):
            needed.append(fewest(_weight(blueprint, task, mistake), partial(_separates, place)))
    return max(needed)


def _guards(pilot: Candidates, figures: dict[str, int]) -> dict[str, list[Guard]]:
    blueprint = pilot.blueprint
    finest = blueprint.exercise.figures + _most_extra(blueprint, Weight.CLASSIC)
    guards: dict[str, list[Guard]] = {name: [] for name in figures}
    optional: list[tuple[Mask, str, Guard]] = []
    redrawn = np.zeros(1, dtype=bool)
    for task in blueprint.numeric_tasks:
        bands = pilot.bands.of(task, figures[task.id])
        for place, landing in enumerate(bands.landings):
            weight = _weight(blueprint, task, landing.mistake)
            is_classic = weight is Weight.CLASSIC
            # By hand a classic mistake must always be caught, if need be by calling for more figures.
            is_always = is_classic and _is_small(blueprint)
            at_best = pilot.bands.of(task, finest).landings[place] if is_always else landing
            if at_best.passes.mean() > HOPELESS[weight]:
                continue
            wanted = [] if weight is Weight.NEAR else [Guard(place, essential=is_classic, cost=10)]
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


class Trial(NamedTuple):
    """How pilot students fare while their pivots are held. The numbers are shares of them all."""

    stuck: float
    implausible: float  # stuck, as none of their draws is even plausible
    redrawn: float  # though their first draw was plausible
    in_the_way: list[str]  # the parts that are most to blame


def _trial(blueprint: Blueprint, plan: Plan) -> Trial:
    keys = [draw.key for draw in _pilot_draws(range(1 if blueprint.is_fixed else TRIAL_SIZE))]
    search, tried = Search(blueprint, plan), 0
    # Stuck students cost the most, so a few go first in case many are.
    for group in (keys[:FIRST_TO_TRY], keys[FIRST_TO_TRY:]):
        search.with_held_pivots(group, good_enough=ESSENTIAL)
        tried += len(group)
        if len(search.waiting) > PLAINLY_STUCK * tried:
            break
    stuck = [search.best[key].by_part for key in search.waiting if key in search.best]
    redrawn = list(search.set_aside().values())
    breaches = (np.array(stuck if len(stuck) > STUCK_BUDGET * tried else redrawn) >= ESSENTIAL).sum(axis=0)
    in_the_way = compress(blueprint.numeric_tasks, breaches >= breaches.max() / 2) if breaches.any() else ()
    waiting, blamed = len(search.waiting), [task.id for task in in_the_way]
    return Trial(waiting / tried, (waiting - len(stuck)) / tried, len(redrawn) / tried, blamed)
