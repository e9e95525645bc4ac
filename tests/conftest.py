import csv
import gc
import shutil
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import grader
from grader.cli import commands

# As the command line does, since the collector would otherwise keep visiting every loaded library.
gc.set_threshold(200_000)

PLAIN_EXERCISE = {
    "title": "Rainfall and yield",
    "story": "{{ person }} measured {{ n }} plots.",
    "data": {
        "n": 10,
        "x": {"name": "rain", "unit": "mm", "range": [5, 45], "decimals": 0},
        "y": {"name": "crop", "unit": "kg", "decimals": 1},
        "beta0": [20, 30],
        "beta1": [0.6, 0.9],
        "sigma": [5, 7],
    },
    "parts": ["b1", "b0", "sigma2", {"ask": "prediction", "at": 30}],
}


@pytest.fixture
def shared():
    return Path(__file__).parents[2] / "shared"


@pytest.fixture
def exercise_file(tmp_path):
    """Writes a plain exercise with some keys replaced. Those in `data` are merged; None removes one."""

    def write(name="plots", data=(), **keys):
        merged = {
            key: value for key, value in (PLAIN_EXERCISE["data"] | dict(data)).items() if value is not None
        }
        path = tmp_path / f"{name}.yaml"
        path.write_text(yaml.safe_dump(PLAIN_EXERCISE | keys | {"data": merged}), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


class Homework:
    """An assignment folder of the plain exercise, and ways to answer it and read its results."""

    def __init__(self, folder):
        self.folder = folder

    def table(self, name):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def key(self, student):
        rows = self.table("instructor/key.csv")
        return {row["part"]: row["answer"] for row in rows if row["student"] == student}

    def answers(self, changes, name="answers.csv"):
        """A table in which each student types their key, but for the parts given."""
        path = self.folder.parent / name
        rows = [{"student": student} | self.key(student) | typed for student, typed in changes.items()]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def grade(self, changes, feedback=False):
        return grader.grade(self.folder, self.answers(changes), feedback=feedback)

    def mark(self, student, part):
        (row,) = (r for r in self.table("results/marks.csv") if (r["student"], r["part"]) == (student, part))
        return row

    def points(self):
        return {r["student"]: float(r["points"]) for r in self.table("results/grades.csv") if r["points"]}

    def page(self, name):
        return (self.folder / "results" / name).read_text(encoding="utf-8")

    def files(self):
        """Everything but the hidden working files."""
        paths = (path for path in self.folder.glob("[!.]*/**/*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="session")
def issued_homework(tmp_path_factory):
    place = tmp_path_factory.mktemp("issued")
    (place / "plots.yaml").write_text(yaml.safe_dump(PLAIN_EXERCISE), encoding="utf-8")
    names = {"ada": "Ada Okafor", "bo": "Bo Müller", "cy": "=1+1", "di": "<b>Di</b>", "007": "Bo Berg"}
    students = [grader.Student(each, name, f"{each}@example.org") for each, name in names.items()]
    return grader.build(place / "plots.yaml", out=place / "hw", students=students, seed="homework").folder


@pytest.fixture
def homework(issued_homework, tmp_path):
    return Homework(shutil.copytree(issued_homework, tmp_path / "hw"))
