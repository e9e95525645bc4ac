"""Finds each student the first of their draws that is plausible and fair to mark."""

from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from math import inf, nan
from typing import NamedTuple

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.generate.candidates import Candidates
from grader.generate.errors import HELD_ATTEMPTS, STRETCHED_ATTEMPTS
from grader.generate.guards import ESSENTIAL, Plan
from grader.generate.streams import Draw

# Draws are tried in rounds, so that a few unlucky students do not cost a pass each.
NUDGE_ROUNDS = (1, 4, 24)
HELD_ROUNDS = (1, 4, 16, HELD_ATTEMPTS)
STRETCHED_ROUNDS = range(HELD_ATTEMPTS, STRETCHED_ATTEMPTS + 1, 16)
FRESH_ROUNDS = (STRETCHED_ATTEMPTS, 128, 192, 512, 4096)
# A data set that still lets a classic mistake pass after this many attempts is issued, and marked as such.
PATIENCE = 512
# Coarse rounding alone can change σ̂², and trying again would favour the data in which it grows. So to be
# this many times more or less than in the first draw has a cost, though less than a mistake's passing.
MOST_DRIFT, DRIFT_COST = 1.25, 4


class Found(NamedTuple):
    cost: int
    draw: Draw
    by_part: list[int]
    scatter: float


class Search:
    """Keeps each student's best draw so far. Those who are `waiting` have none that is good enough."""

    def __init__(self, blueprint: Blueprint, plan: Plan) -> None:
        self._blueprint, self._plan = blueprint, plan
        self.waiting: list[bytes] = []
        self.first: dict[bytes, Found] = {}  # where it is plausible
        self.best: dict[bytes, Found] = {}

    @property
    def unfair(self) -> list[bytes]:
        """Those who are waiting though they have a plausible draw."""
        return [key for key in self.waiting if key in self.best]

    def with_held_pivots(self, keys: Sequence[bytes], good_enough: float = 1) -> None:
        """For these students: the first draw, then that draw nudged, then others with the same pivots."""
        stuck, self.waiting = self.waiting, list(keys)
        self._try(map(Draw, keys), good_enough)
        self.first |= {key: self.best[key] for key in keys if key in self.best}
        # Real data cannot be nudged, and a nudge is too small to make a draw plausible.
        for nudges in () if self._blueprint.exercise.rows else pairwise(NUDGE_ROUNDS):
            self._try((Draw(key, 0, nudge) for key in self.unfair for nudge in range(*nudges)), good_enough)
        for attempts in () if self._blueprint.is_fixed else pairwise(HELD_ROUNDS):
            self._redraw(attempts, good_enough if attempts[1] < HELD_ATTEMPTS else ESSENTIAL)
        self.waiting += stuck

    def with_more_scatter(self) -> None:
        for attempts in () if self._blueprint.is_fixed else pairwise(STRETCHED_ROUNDS):
            self._try((Draw(key, attempt) for key in self.unfair for attempt in range(*attempts)), ESSENTIAL)

    def with_fresh_pivots(self) -> None:
        for attempts in pairwise(FRESH_ROUNDS):
            self._redraw(attempts, ESSENTIAL if attempts[1] < PATIENCE else inf)
        if self.waiting:
            raise self._last.refusal()

    def set_aside(self) -> dict[bytes, list[int]]:
        """The first draws that were given up for the sake of marking, with what each part cost."""
        return {key: first.by_part for key, first in self.first.items() if self.best[key].draw.attempt}

    def _redraw(self, attempts: tuple[int, int], good_enough: float) -> None:
        self._try((Draw(key, attempt) for key in self.waiting for attempt in range(*attempts)), good_enough)

    def _try(self, draws: Iterable[Draw], good_enough: float) -> None:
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
        self.waiting = [key for key in self.waiting if key not in best or best[key].cost >= good_enough]
