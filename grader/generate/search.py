"""Finds each student the first of their draws that is plausible and fair to mark."""

from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from math import inf, nan
from typing import NamedTuple, Self

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.generate.candidates import Candidates
from grader.generate.errors import HELD_ATTEMPTS, STRETCHED_ATTEMPTS
from grader.generate.guards import ESSENTIAL, WORTH_A_NUDGE, WORTH_A_REDRAW, WORTH_MANY_NUDGES, Plan
from grader.generate.streams import Draw

# Draws are tried in rounds, so that a few unlucky students do not cost a pass each.
# A round is for the students whose best draw so far costs this much or more.
NUDGE_ROUNDS = {range(1, 4): WORTH_A_NUDGE, range(4, 10): WORTH_MANY_NUDGES, range(10, 32): WORTH_MANY_NUDGES}
HELD_ROUNDS = (1, 4, 16, HELD_ATTEMPTS)
STRETCHED_ROUNDS = range(HELD_ATTEMPTS, STRETCHED_ATTEMPTS + 1, 16)
FRESH_ROUNDS = (STRETCHED_ATTEMPTS, 128, 192, 512, 4096)
# A data set that still lets a classic mistake pass after this many attempts is issued, and marked as such.
PATIENCE = 192
# Coarse rounding alone can change σ̂², and trying again would favour the data in which it grows. So to be
# this many times more or less than in the first draw has a cost, though less than a mistake's passing.
MOST_DRIFT, DRIFT_COST = 1.25, 4 * WORTH_A_REDRAW


class Found(NamedTuple):
    cost: int
    draw: Draw
    by_part: list[int]
    scatter: float


class Search:
    """Keeps the best draw so far of each of these students. It starts with their first draws."""

    def __init__(self, blueprint: Blueprint, plan: Plan, keys: Sequence[bytes]) -> None:
        self._blueprint, self._plan, self._keys = blueprint, plan, keys
        self.best: dict[bytes, Found] = {}
        self.first: dict[bytes, Found] = {}  # where it is plausible
        self._try(map(Draw, keys))
        self.first |= self.best

    def unfair(self, cost: float = ESSENTIAL) -> list[bytes]:
        """Those whose best plausible draw costs this much or more."""
        return [key for key in self._keys if key in self.best and self.best[key].cost >= cost]

    @property
    def implausible(self) -> list[bytes]:
        return [key for key in self._keys if key not in self.best]

    def finished(self) -> Self:
        """Tries nudges, then other draws with the same pivots, then more scatter, then fresh pivots."""
        # Real data cannot be nudged, and a nudge is too small to make a draw plausible.
        for nudges, cost in () if self._blueprint.exercise.rows else NUDGE_ROUNDS.items():
            self._try(Draw(key, 0, nudge) for key in self.unfair(cost) for nudge in nudges)
        for attempts in pairwise(HELD_ROUNDS):
            self.redraw(self.implausible + self.unfair(WORTH_A_REDRAW), attempts)
        self.add_scatter()
        for attempts in pairwise(FRESH_ROUNDS):
            self.redraw(
                self.implausible + self.unfair(ESSENTIAL if attempts[0] < PATIENCE else inf), attempts
            )
        if self.implausible:
            raise self._last.refusal()
        return self

    def redraw(self, keys: Sequence[bytes], attempts: tuple[int, int]) -> None:
        if not self._blueprint.is_fixed:
            self._try(Draw(key, attempt) for key in keys for attempt in range(*attempts))

    def add_scatter(self) -> None:
        for attempts in pairwise(STRETCHED_ROUNDS):
            self.redraw(self.unfair(), attempts)

    def set_aside(self) -> dict[bytes, list[int]]:
        """The first draws that were given up for the sake of marking, with what each part cost."""
        return {key: first.by_part for key, first in self.first.items() if self.best[key].draw.attempt}

    def _try(self, draws: Iterable[Draw]) -> None:
        listed, best = list(draws), self.best
        for batch in self._blueprint.batches(len(listed)):
            self._last = candidates = Candidates(self._blueprint, listed[batch])
            costs = self._plan.costs(candidates)
            scatter = candidates.scatter
            at_first = [self.first[key].scatter if key in self.first else nan for key, *_ in listed[batch]]
            drifts = (scatter > MOST_DRIFT * np.array(at_first)) | (MOST_DRIFT * scatter < at_first)
            totals = costs.sum(axis=0) + DRIFT_COST * drifts
            each = map(Found, totals.tolist(), candidates.draws, costs.T.tolist(), scatter.tolist())
            for found in compress(each, candidates.plausible):
                best[found.draw.key] = min(best.get(found.draw.key, found), found)
