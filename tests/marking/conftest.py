import numpy as np
import pytest

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.variants import Generator
from grader.marking.marker import Marker


class Issued:
    """An exercise issued to some students, and a way to mark the first of them."""

    def __init__(self, path, students):
        self.blueprint = Blueprint(load_exercise(path))
        self.variants = Generator(self.blueprint).variants("test", [str(each) for each in range(students)])
        self.marker = Marker(self.blueprint)
        self.question = {question.id: question for question in self.variants[0].questions}
        self.key = {name: question.key[0] for name, question in self.question.items()}

    def marks(self, **typed):
        return {mark.part: mark for mark in self.marker.mark(self.variants[:1], [typed])[0]}

    def verdicts(self, **typed):
        marks = self.marks(**typed)
        return [marks[part].verdict for part in typed]

    def verdict_of_each(self, part, *texts):
        return [self.marks(**{part: text})[part].verdict for text in texts]


@pytest.fixture
def issue(exercise_file):
    return lambda students=1, **keys: Issued(exercise_file(**keys), students)


@pytest.fixture
def on_data(issue, tmp_path):
    """Issues an exercise on exactly these points."""

    def write(x, y, parts, x_keys=(), y_keys=(), **keys):
        rows = "".join(f"{a:.12g},{b:.12g}\n" for a, b in zip(x, y, strict=True))
        (tmp_path / "points.csv").write_text(f"u,v\n{rows}", encoding="utf-8")
        data = dict.fromkeys(("n", "beta0", "beta1", "sigma"))
        data |= {"file": "points.csv", "x": {"name": "u", **dict(x_keys)}, "y": {"name": "v", **dict(y_keys)}}
        return issue(data=data, parts=parts, **keys)

    return write


@pytest.fixture
def with_fit(on_data):
    """Issues an exercise whose data have exactly these estimates."""

    def write(parts, *, b0=5.0, b1=2.0, sigma2=9.0, n=8, x=None, **keys):
        x = np.arange(1.0, n + 1) if x is None else np.array(x, dtype=float)
        errors = np.random.default_rng(1).normal(size=len(x))
        errors -= np.polyval(np.polyfit(x, errors, 1), x)
        errors *= np.sqrt(sigma2 * (len(x) - 2) / (errors @ errors))
        return on_data(x, np.round(b0 + b1 * x + errors, 9), parts, **keys)

    return write
