"""What a student's data must achieve to be fair to mark."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grader.generate.candidates import Candidates
from grader.marking.bands import PartBands
from grader.regression.samples import Mask

# What a part adds to the cost of a draw if it breaches an essential guard: more than all the others can.
ESSENTIAL = 1000


@dataclass(frozen=True)
class Guard:
    """A mistake that a draw should keep out of a part's band."""

    place: int  # among the part's mistakes
    however_rounded: bool = False
    # Worth fresh pivots, if redraws that hold them fail.
    essential: bool = False
    # What a breach counts for, where a student's draws all breach some guard.
    cost: int = 1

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
