"""The built-in exercises: complete, plausible, and marked right when answered as their solutions say."""

from collections import Counter
from functools import cache
from typing import get_args

import numpy as np
import pytest
import yaml

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import BANK, built_in_names, load_exercise
from grader.exercise.schema import Fault, Show
from grader.exercise.templates import Templates
from grader.generate.variants import Generator
from grader.marking.marker import Marker
from grader.render.problem import Presenter
from grader.render.solution import Solver
from tests.exercise.test_quantities import INDEPENDENT

NAMES = built_in_names()
STUDENTS = list(map(str, range(60)))


@cache
def generator(name):
    return Generator(Blueprint(load_exercise(name)))


def test_the_bank_uses_everything_that_an_exercise_can():
    exercises = [generator(name).blueprint.exercise for name in NAMES]
    parts = [part for exercise in exercises for part in exercise.parts]
    written = [yaml.safe_load((BANK / f"{name}.yaml").read_text(encoding="utf-8")) for name in NAMES]
    named = {part for exercise in written for part in exercise["parts"] if isinstance(part, str)}
    # The INDEPENDENT quantities are tried in exercises of their own.
    assert set(Templates().names("parts")) - {part.ask for part in parts} - named <= set(INDEPENDENT)
    assert {way for exercise in exercises for way in exercise.show} == set(get_args(Show))
    assert {fault for exercise in exercises for fault in exercise.data.fault} == set(get_args(Fault))
    assert len({(exercise.data.x.transform, exercise.data.y.transform) for exercise in exercises}) == 4
    assert {exercise.data.x.spacing for exercise in exercises} == {"uniform", "normal", "even"}
    assert {way for exercise in exercises if exercise.blank for way in exercise.show} >= {"r-output", "anova"}
    assert any(part.formula for part in parts) and any(part.options and not part.ask for part in parts)
    assert len({frozenset(part.id for part in exercise.parts) for exercise in exercises}) == len(NAMES) >= 26


@pytest.mark.parametrize("name", NAMES)
def test_an_exercise_is_listed_and_its_solutions_earn_full_marks(name):
    blueprint = generator(name).blueprint
    exercise = blueprint.exercise
    assert (
        exercise.topic and exercise.minutes and exercise.level in ("introductory", "intermediate", "advanced")
    )
    variants = generator(name).variants("seed", STUDENTS)
    assert len({variant.y for variant in variants}) == len(STUDENTS)
    solutions = Solver(Presenter(blueprint)).solutions(variants[:15])
    typed = [{part.id: part.typed for part in solution.parts} for solution in solutions]
    verdicts = Counter(
        mark.verdict for marks in Marker(blueprint).mark(variants[:15], typed) for mark in marks
    )
    assert verdicts == {"correct": 15 * len(blueprint.tasks)}
    for place, task in enumerate(blueprint.tasks):
        if task.is_p_value:
            assert np.mean([variant.questions[place].key[0] > 0.001 for variant in variants]) > 0.5


@pytest.mark.parametrize("name", [name for name in NAMES if generator(name).blueprint.by_hand])
def test_work_by_hand_is_short_keeps_the_default_rule_and_is_seldom_redrawn(name):
    blueprint, plan = generator(name).blueprint, generator(name).plan
    assert blueprint.largest_n <= 15
    assert set(plan.figures.values()) == {3}
    search = generator(name).search([number.to_bytes(2) for number in range(500)])
    assert len(search.set_aside()) <= 0.05 * 500
    assert len(search.first) >= 0.88 * 500
