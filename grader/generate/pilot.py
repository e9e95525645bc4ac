"""Draws data for made-up students with a fixed seed, before any real one is drawn."""

from itertools import compress

import numpy as np

from grader.exercise.blueprint import Blueprint
from grader.generate.candidates import Candidates
from grader.generate.streams import Draw, student_key

PILOT_SIZE, LEAST_PILOT_SIZE, PILOT_POINTS = 300, 25, 30_000
PILOT_ROUNDS = 10
LEAST_PLAUSIBLE_SHARE = 0.005


def pilot_draws(students: range) -> list[Draw]:
    return [Draw(student_key("", "pilot", str(student))) for student in students]


def draw_pilot(blueprint: Blueprint) -> tuple[Candidates, float]:
    """Plausible data sets, and the share of draws that were."""
    size = (
        1
        if blueprint.is_fixed
        else int(np.clip(PILOT_POINTS // blueprint.largest_n, LEAST_PILOT_SIZE, PILOT_SIZE))
    )
    kept: list[Draw] = []
    for turn in range(1 if blueprint.is_fixed else PILOT_ROUNDS):
        candidates = Candidates(blueprint, pilot_draws(range(turn * size, (turn + 1) * size)))
        kept += compress(candidates.draws, candidates.plausible)
        if len(kept) >= size / 2:
            break
    share = len(kept) / ((turn + 1) * size)
    if share < LEAST_PLAUSIBLE_SHARE:
        raise candidates.refusal()
    return candidates if share == 1 else Candidates(blueprint, kept), share
