"""How many significant figures a part needs to tell known mistakes from right answers."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from grader.exercise.blueprint import Blueprint, Task
from grader.generate.candidates import Candidates
from grader.marking.bands import NOTICEABLE_WIDTH, PartBands, answered_before
from grader.regression.quantity import Mistake, Weight

# By-hand exercises up to this size keep the sheet's rule unless a classic mistake cannot be told apart.
SMALL_N = 15
# A mistake that passes more often than this is not passing by chance.
CHANCE = 0.04
# A part whose typical band reaches further than this share of its key asks for more figures.
VAGUE, VAGUE_WHEN_SMALL = 0.05, 0.5
MOST_EXTRA_FIGURES = {Weight.CLASSIC: 6, Weight.ORDINARY: 2, Weight.NEAR: 1}


def is_small(blueprint: Blueprint) -> bool:
    return blueprint.by_hand and blueprint.largest_n <= SMALL_N


def _most_extra(blueprint: Blueprint, weight: Weight) -> int:
    # R prints four figures, so a sheet with nothing else on it cannot ask for more.
    has_data = blueprint.by_hand or blueprint.given.software
    return MOST_EXTRA_FIGURES[weight] if has_data else int(blueprint.exercise.figures < 4)


def most_figures(blueprint: Blueprint) -> int:
    return blueprint.exercise.figures + _most_extra(blueprint, Weight.CLASSIC)


def weight_of(blueprint: Blueprint, task: Task, mistake: Mistake) -> Weight:
    if (
        mistake.inherited
        and is_small(blueprint)
        and not blueprint.output_cells
        and not is_excused(blueprint, task, mistake)
    ):
        return Weight.CLASSIC
    # With many points the normal tail is nearly right, and nobody has a use for a p-value to six figures.
    is_lesser = task.is_p_value and mistake.weight is Weight.CLASSIC and not is_small(blueprint)
    return Weight.NEAR if is_lesser or _is_unlikely(blueprint, mistake) else mistake.weight


def is_excused(blueprint: Blueprint, task: Task, mistake: Mistake) -> bool:
    """Whether an inherited mistake costs another part, so that follow-through would credit it here."""
    if not mistake.inherited:
        return False
    names = {each.name for _, each in blueprint.mistakes_of(task) if each.inherited}
    # It is caught where it is made, or else where it shows most plainly.
    places = [
        (each.inherited, other.kind == "interval", place)
        for place, other in enumerate(blueprint.tasks)
        for _, each in blueprint.mistakes_of(other)
        if each.name in names
    ]
    return blueprint.tasks[min(places)[-1]] is not task


def _is_unlikely(blueprint: Blueprint, mistake: Mistake) -> bool:
    """Such a mistake is no reason to ask for more figures than software prints."""
    return mistake.inherited and not blueprint.by_hand


def is_sharp(task: Task, limit: float, bands: PartBands) -> bool:
    # Tails move far more than the statistics that give them, and are read only for their size.
    return task.is_p_value or bool(np.median(bands.width) <= limit)


def is_swamped(pilot: Candidates, task: Task, figures: int) -> bool:
    """Whether the band is useless, or still wide with all the figures that a calculator has."""
    is_last_resort = pilot.blueprint.by_hand and figures >= most_figures(pilot.blueprint)
    limit = NOTICEABLE_WIDTH if is_last_resort else VAGUE_WHEN_SMALL
    return not is_sharp(task, limit, pilot.bands.of(task, figures))


def _separates(place: int, weight: Weight, bands: PartBands) -> bool:
    landing = bands.landings[place]
    is_strict = Weight.CLASSIC in (weight, landing.mistake.weight)
    return bool((landing.may_pass if is_strict else landing.passes).mean() <= CHANCE)


def figures_for(pilot: Candidates, task: Task) -> int:
    """The fewest figures that give a useful band, and tell apart every mistake that more figures can."""
    blueprint, default = pilot.blueprint, pilot.blueprint.exercise.figures

    def fewest(weight: Weight, will_do: Callable[[PartBands], bool]) -> int:
        levels = range(default, default + _most_extra(blueprint, weight) + 1)
        return next((figures for figures in levels if will_do(pilot.bands.of(task, figures))), default)

    needed = [fewest(Weight.CLASSIC, partial(is_sharp, task, VAGUE))]
    for place, (term, mistake) in enumerate(blueprint.mistakes_of(task)):
        is_read_off = term.name in blueprint.output_cells - blueprint.hidden and not term.settings
        weight = weight_of(blueprint, task, mistake)
        is_let_be = (is_small(blueprint) and weight is Weight.NEAR) or (
            is_read_off and not blueprint.output_cells.issuperset(mistake.formula.inputs)
        )
        if not (is_let_be or _is_unlikely(blueprint, mistake)):
            needed.append(fewest(weight, partial(_separates, place, weight)))
    return max(needed)


def fit_for_reuse(blueprint: Blueprint, figures: dict[str, int]) -> dict[str, int]:
    """On paper, students work on from their answers, so each needs the figures of the parts that use it."""
    figures, tasks = dict(figures), blueprint.numeric_tasks
    for later, earlier in combinations(reversed(tasks), 2) if blueprint.by_hand else ():
        used = blueprint.routes.used_for(blueprint.needed_by(later), answered_before(blueprint, later))
        rounded = {term for term in used if not blueprint.table[term.name].never_rounded}
        if earlier.kind != "interval" and not rounded.isdisjoint(blueprint.needed_by(earlier)):
            figures[earlier.id] = max(figures[earlier.id], figures[later.id])
    return figures
