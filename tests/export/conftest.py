import io
import zipfile
from importlib import import_module
from pathlib import Path

import pytest

from grader.course.people.roster import Student
from grader.course.record import Enrolled, Record
from grader.exercise.loading import load_problem_set
from grader.export.qti_package import Package
from grader.export.targets import Options
from grader.generate.variants import Generator

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def issue():
    """Draws a record, without the time that writing its sheets takes."""

    def record(sources, count, templates=None):
        loaded = load_problem_set(sources, templates)
        about = {"seed": "secret-seed", "title": loaded.title, "instructions": loaded.instructions}
        about |= {"exercises": loaded.exercises, "templates": loaded.templates.overrides}
        students = [Student(f"id{n}x", f"Zorblat Quux{n}", f"zq{n}@uni.example") for n in range(count)]
        ids = [student.id for student in students]
        drawn = [Generator(each).variants("secret-seed", ids) for each in Record(**about).blueprints()]
        return Record(**about, students=tuple(map(Enrolled, students, ids, zip(*drawn, strict=True))))

    return record


@pytest.fixture(scope="session")
def bank_names():
    return sorted(path.stem for path in (ROOT / "exercises").glob("*.yaml"))


@pytest.fixture(scope="session")
def bank_record(issue, bank_names):
    return issue(bank_names, 2)


@pytest.fixture(scope="session")
def zipped():
    """Exports a record to a zip in memory. Plots are slow, so they are empty unless asked for."""

    def export(record, to, plots=False, **options):
        file = io.BytesIO()
        with pytest.MonkeyPatch.context() as patch:
            if not plots:
                patch.setattr(Package, "_png", lambda self, svg: b"")
            exported = import_module(f"grader.export.to_{to}").write(record, file, Options(**options))
        return zipfile.ZipFile(file), exported

    return export


@pytest.fixture
def awkward_exercise(exercise_file):
    """Every kind of part, in wording that is hard on XML and on each platform's own syntax."""
    return exercise_file(
        name="größe & co",
        title='<b>"A" & ]]> B</b>',
        story=(
            "Is [p1] <gap> <script>x</script> & $E[p2] < \\operatorname{Var}(Y)$?  \n"
            "See <https://uni.example>.\n\n"
            "| a | b |\n|--:|:-:|\n| 1 | 2 |\n\n| alone |\n|---|\n\n3. third\n\n"
            "```r\nx <- 1\n```\n\n> Said.\n\n---\n\n"
            "$$\\begin{aligned} a &= \\sqrt[3]{\\sum_{i=1}^n x_i} \\\\ "
            "b &= \\binom{n}{2}\\,\\left|\\bar{x}\\right| "
            "\\mathbf{X}\\text{ if } \\underbrace{y}_{z} \\end{aligned}$$"
        ),
        show=["table", "plot", "residual-plot"],
        parts=[
            {"ask": "equation", "points": 2},
            {"ask": "sigma2", "points": 1.5, "credit": {"divide-by-n": 0.5}},
            "df",
            "t_critical",
            "ci_b1",
            "p_b1",
            {"ask": "prediction", "at": 30, "tolerance": {"absolute": 0.01}},
            {
                "id": "pick",
                "question": "Which?",
                "credit": {"near": 0.25},
                "options": [
                    {"text": "a < b & $c$", "right": True},
                    {"text": "near", "name": "near", "hint": "Nearly <right>."},
                    {"text": "far"},
                ],
            },
        ],
    )
