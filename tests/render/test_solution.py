"""Worked solutions are read back as a student would: by redoing each printed step, and running the code."""

import math
import re
import shutil
import subprocess
import sys
from decimal import Decimal

import pytest
from scipy import stats

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import built_in_names, load_exercise
from grader.exercise.schema import Variable
from grader.exercise.variables import Named
from grader.generate.variants import Generator
from grader.marking.marker import Marker
from grader.render.problem import Presenter
from grader.render.solution import Solver

EVERYTHING = [
    *("xbar", "sxy", "b1", "b0", "equation", "rss", "sigma2", "sigma", "r", "r2", "adjusted_r2", "se_b0"),
    *("se_b1", "t_b0", "p_b0", "f", "p_f", "t_critical", "ci_b0", "residual", "ss_line"),
    {"ask": "p_b1", "against": -0.5, "alternative": "less"},
    {"ask": "prediction", "at": [10, 40]},
    {"ask": "prediction_interval", "at": 12, "level": 0.9},
    {"id": "for-ten", "formula": "10 * b1 - b0", "question": "Find it."},
]
FALLING = {"beta1": [-0.9, -0.6], "x": {"name": "rain", "range": [-20, 45], "decimals": 1}}
LOGGED = {
    "x": {"name": "dose", "range": [5, 45], "decimals": 1, "transform": "log"},
    "y": {"name": "effect", "decimals": 2, "transform": "log"},
    "beta0": 1,
    "sigma": 0.3,
}


def worked(source, students):
    blueprint = Blueprint(load_exercise(source))
    variants = Generator(blueprint).variants("seed", list(map(str, range(students))))
    presenter = Presenter(blueprint)
    return blueprint, variants, presenter.problems(variants), Solver(presenter).solutions(variants)


def calculate(latex):
    """A calculator for the LaTeX of a step."""
    text = re.sub(r"\\left\|(.*?)\\right\|", r"abs(\1)", latex).replace(r"\left", "").replace(r"\right", "")
    text = re.sub(r"P\(T_\{(\d+)\} > (.*)\)", r"stats.t.sf(\2, \1)", text)
    text = re.sub(r"P\(T_\{(\d+)\} < (.*)\)", r"stats.t.cdf(\2, \1)", text)
    text = re.sub(r"P\(F_\{1,\\,(\d+)\} > (.*)\)", r"stats.f.sf(\2, 1, \1)", text)
    text = re.sub(r"t_\{(\d+)\}", r"stats.t(\1).ppf", text)
    for old, new in {
        r"\times": "*",
        "^": "**",
        "}{": ")/(",
        r"\frac": "",
        r"\sqrt": "math.sqrt",
        r"\ln": "math.log",
        r"\exp": "math.exp",
        r"\mathrm{sign}": "(lambda v: math.copysign(1, v))",
        "{": "(",
        "}": ")",
    }.items():
        text = text.replace(old, new)
    return eval(text, {"math": math, "stats": stats})


def redo_steps(solutions):
    redone = 0
    for solution in solutions:
        for part in solution.parts:
            for step in part.steps:
                if len(step.pieces) == 3 and not re.search(r"\\pm|where", step.pieces[0]):
                    shown = step.pieces[2].removeprefix("= ")
                    value = Decimal(re.sub(r" \\times 10\^\{(.*)\}", r"e\1", shown))
                    unit = 10.0 ** value.as_tuple().exponent
                    assert calculate(step.pieces[1].removeprefix("= ")) == pytest.approx(
                        float(value), abs=0.501 * unit
                    ), step
                    redone += 1
    return redone


@pytest.mark.parametrize("data", [FALLING, LOGGED, {"sigma": 0.3}])
@pytest.mark.parametrize("show", ["table", "sums"])
def test_the_digits_of_each_step_reproduce_the_next(exercise_file, data, show):
    *_, solutions = worked(exercise_file(data=data, show=[show], parts=EVERYTHING), 4)
    assert redo_steps(solutions) >= 4 * 25


@pytest.mark.parametrize("name", built_in_names())
def test_every_built_in_solution_follows_from_its_steps_and_earns_full_marks(name):
    blueprint, variants, _, solutions = worked(name, 12)
    redo_steps(solutions[:2])
    marks = Marker(blueprint).mark(
        variants, [{part.id: part.typed for part in each.parts} for each in solutions]
    )
    assert {mark.verdict for own in marks for mark in own} == {"correct"}
    assert all(part.explanation for part in solutions[0].parts)


def test_a_solution_from_printed_output_uses_the_printed_digits(exercise_file):
    path = exercise_file(
        data={"n": 40},
        show=["r-output"],
        blank=["se_b1"],
        parts=["se_b1", "sigma2", {"ask": "prediction", "at": 30}],
    )
    _, _, (problem,), (solution,) = worked(path, 1)
    read_off = [
        step.pieces[0].rpartition("= ")[2]
        for part in solution.parts
        for step in part.steps
        if step.is_read_off
    ]
    printed = [float(number) for number in re.findall(r"-?\d+\.\d+", problem.displays[0].text)]
    assert len(read_off) == 4
    assert all(float(number) in printed for number in read_off)
    assert redo_steps([solution]) == 3
    assert solution.parts[1].steps[-1].pieces[0] == r"\hat{\sigma}^2"


def test_what_is_read_off_has_the_digits_that_r_printed(exercise_file):
    data = {"n": 60, "beta0": [0, 4], "beta1": [0.3, 0.9]}
    path = exercise_file(data=data, show=["r-output"], parts=["b1", "t_b0", "p_b0", "p_b1"], figures=4)
    blueprint, variants, problems, solutions = worked(path, 40)
    for problem, solution in zip(problems, solutions, strict=True):
        printed = problem.displays[0].text.split()
        for part in solution.parts[:3]:
            if "e" not in part.typed:
                assert part.steps[0].pieces[0].rpartition("= ")[2] in printed
        assert solution.parts[2].typed in printed or "e" in solution.parts[2].typed
        assert (solution.parts[3].typed == "< 0.001") == (
            "2e-16" in problem.displays[0].text.split("rain")[1][:50]
        )
    marks = Marker(blueprint).mark(
        variants, [{part.id: part.typed for part in each.parts} for each in solutions]
    )
    assert {mark.verdict for own in marks for mark in own} == {"correct"}


@pytest.mark.parametrize(("alternative", "below"), [("two-sided", 0.995), ("greater", 0.99), ("less", 0.01)])
def test_a_conclusion_by_hand_compares_t_with_the_critical_value(exercise_file, alternative, below):
    part = {"ask": "conclusion", "against": 0.75, "alternative": alternative, "alpha": 0.01}
    *_, solutions = worked(exercise_file(data={"beta1": [-0.5, 2]}, parts=[part]), 30)
    sides = set()
    for solution in solutions:
        said = re.search(r"= (\S+)\$ is (\w+) the critical value \$(\S+)\$", solution.parts[0].explanation)
        assert float(said[3]) == pytest.approx(stats.t.ppf(below, 8), abs=0.005)
        assert (float(said[1]) > float(said[3])) == (said[2] == "above")
        sides.add(said[2])
    assert sides == {"above", "below"}


def test_bare_symbols_read_well(exercise_file):
    path = exercise_file(data={"x": {"name": "x", "range": [5, 45]}, "y": {"name": "y"}})
    _, _, (problem,), _ = worked(path, 1)
    assert "predict the value of y when the value of x is 30" in problem.parts[3].text
    assert (problem.x_title, problem.y_title) == ("x", "y")


@pytest.mark.parametrize("data", [FALLING, LOGGED | {"n": 30}])
@pytest.mark.parametrize(("language", "program"), [("R", "Rscript"), ("Python", sys.executable)])
@pytest.mark.slow
def test_the_code_reproduces_the_key(exercise_file, tmp_path, data, language, program):
    if not shutil.which(program):
        pytest.skip("needs R")
    _, (variant,), (problem,), (solution,) = worked(exercise_file(data=data, parts=EVERYTHING), 1)
    (tmp_path / "plots.csv").write_text(problem.csv, encoding="utf-8")
    (tmp_path / "script").write_text(solution.code[language], encoding="utf-8")
    output = subprocess.run(
        [program, "script"], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    for question in variant.questions:
        numbers = re.search(rf"(?m)^{question.id}: (.*)", output)[1].split()
        assert list(map(float, numbers)) == pytest.approx(question.key, rel=1e-6), question.id


def test_compared_lines_carry_no_letter_that_shuffling_would_falsify(exercise_file):
    *_, (solution,) = worked(exercise_file(parts=["best_line"]), 1)
    assert [step.pieces[0].partition(" =")[0] for step in solution.parts[0].steps] == [r"\mathrm{SS}"] * 3


def test_steps_with_powers_of_ten_reproduce(exercise_file):
    data = {"x": {"name": "u", "range": [1e9, 9e9]}, "y": {"name": "v"}, "beta0": 1e10, "sigma": 2e9}
    *_, solutions = worked(exercise_file(data=data, parts=["b1", "rss", "se_b1"]), 4)
    assert redo_steps(solutions) >= 4 * 5


@pytest.mark.parametrize(
    ("name", "label", "title"), [("y", "", "y"), ("sales", "value of sales", "Value of sales")]
)
def test_only_a_bare_symbol_stands_alone_as_a_title(name, label, title):
    assert Named.of(Variable(name=name, label=label)).title == title
