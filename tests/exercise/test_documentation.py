"""The examples in docs/exercises.md run, and its tables are complete."""

import re
from pathlib import Path
from typing import get_args

import pytest
import yaml

from grader.exercise import schema
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_problem_set
from grader.exercise.questions import list_questions
from grader.exercise.wording import INVENTED
from grader.generate.variants import Generator
from grader.marking.marker import Marker
from grader.regression.formula import FUNCTIONS
from grader.regression.line import LINE
from grader.render.problem import Presenter
from grader.render.solution import Solver

PAGE = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```yaml\n# (In )?(\S+)\n(.*?)```", PAGE, re.DOTALL)
FILES = {name: text for is_excerpt, name, text in EXAMPLES if not is_excerpt}
QUESTIONS = {each.ask: each for each in list_questions()}


def test_every_example_names_its_file():
    assert len(EXAMPLES) == PAGE.count("```yaml")


@pytest.mark.parametrize(
    ("is_excerpt", "name", "text"),
    [pytest.param(*example, id=example[1]) for example in EXAMPLES if "/" not in example[1]],
)
def test_an_example_builds_and_its_solution_earns_full_marks(tmp_path, is_excerpt, name, text):
    files = FILES | {
        "braking.csv": "speed,distance\n" + "".join(f"{20 + 5 * i},{i * i + i % 3 * 7}\n" for i in range(14))
    }
    if is_excerpt:
        files[name] = yaml.safe_dump(yaml.safe_load(FILES[name]) | yaml.safe_load(text))
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(content, encoding="utf-8")
    problem_set = load_problem_set([tmp_path / name], tmp_path / "mine")
    for exercise in problem_set.exercises:
        blueprint = Blueprint(exercise, problem_set.templates)
        variants = Generator(blueprint).variants("seed", ["ada", "bob"])
        solutions = Solver(Presenter(blueprint)).solutions(variants)
        typed = [{part.id: part.typed for part in solution.parts} for solution in solutions]
        assert {mark.verdict for marks in Marker(blueprint).mark(variants, typed) for mark in marks} == {
            "correct"
        }


def test_everything_that_a_file_can_say_is_documented():
    mappings = (
        schema.ExerciseFile,
        schema.Data,
        schema.Predictor,
        schema.Part,
        schema.Option,
        schema.ProblemSetFile,
    )
    names = {name for mapping in mappings for name in mapping.__struct_fields__}
    names |= {
        *(ask for ask in QUESTIONS if ask not in LINE),
        *get_args(schema.Show),
        *get_args(schema.Fault),
        *INVENTED,
        *FUNCTIONS,
    }
    assert names - set(re.findall(r"`([\w-]+)[`(]", PAGE)) == set()


def test_the_page_agrees_with_the_list_on_what_each_number_takes():
    table = PAGE.partition("### Numbers to ask")[2].partition("\n###")[0]
    rows = re.findall(r"^\| (`.*?) \|.*\|(.*)\|$", table, re.MULTILINE)[1:]
    assert len(rows) > 10
    for asks, takes in ([re.findall(r"`(\w+)`", cell) for cell in row] for row in rows):
        assert {QUESTIONS[ask].takes for ask in asks} == {tuple(takes)}, asks
