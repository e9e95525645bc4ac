import random
from types import SimpleNamespace

import pytest

from grader.audit import simulated_answers
from grader.course.people.roster import Student
from grader.course.record import Enrolled, Record
from grader.course.results import mark_class
from grader.course.submission import Submission
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.variants import Generator


@pytest.fixture
def simulated_class(exercise_file):
    """A class in memory: its `record`, believable `answers`, and `marked(answers)`. Ids count from 0."""

    def make(count, mistaken=0.12, blank=0.03, unreadable=0.015, **keys):
        blueprint, ids = Blueprint(load_exercise(exercise_file(**keys))), list(map(str, range(count)))
        variants = Generator(blueprint).variants("class", ids)
        students = tuple(
            Enrolled(Student(each), each, (own,)) for each, own in zip(ids, variants, strict=True)
        )
        record = Record(seed="class", title="Plots", exercises=(blueprint.exercise,), students=students)

        def marked(answers):
            keyed = ({f"plots.{part}": text for part, text in own.items()} for own in answers)
            return mark_class(record, [Submission(str(row), own, "") for row, own in enumerate(keyed)])

        answers = simulated_answers(
            blueprint, variants, mistaken=mistaken, blank=blank, unreadable=unreadable
        )
        return SimpleNamespace(record=record, answers=answers, marked=marked)

    return make


@pytest.fixture
def real_data(tmp_path):
    """The `data` keys of an exercise on a file of 40 rows."""
    noise = random.Random(0)
    rows = "".join(f"{x},{20 + 0.7 * x + noise.gauss(0, 6):.1f}\n" for x in range(5, 45))
    (tmp_path / "plots.csv").write_text(f"rain,crop\n{rows}", encoding="utf-8")
    return {"file": "plots.csv", "x": {"name": "rain"}, "beta0": None, "beta1": None, "sigma": None}
