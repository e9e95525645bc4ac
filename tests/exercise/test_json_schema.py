import json

import pytest
import yaml
from jsonschema import Draft7Validator

import grader
from grader.exercise.json_schema import json_schema
from grader.exercise.loading import BANK, built_in_names
from grader.exercise.templates import Templates

VALIDATOR = Draft7Validator(json_schema())


def bank_file(name="birth-weight"):
    return yaml.safe_load((BANK / f"{name}.yaml").read_text(encoding="utf-8"))


def test_a_new_file_tells_its_editor_where_a_current_schema_is(tmp_path):
    first = grader.new_exercise(tmp_path / "week 1" / "mine")
    line = first.read_text(encoding="utf-8").splitlines()[0]
    stored = first.parent / line.removeprefix("# yaml-language-server: $schema=")
    stored.write_text("from an older version")
    text = grader.new_exercise(first.with_name("copy"), first).read_text(encoding="utf-8")
    assert text.startswith(line) and text.count(line) == 1
    assert json.loads(stored.read_bytes()) == json_schema()
    Draft7Validator.check_schema(json_schema())
    VALIDATOR.validate(yaml.safe_load(text))
    VALIDATOR.validate(yaml.safe_load(first.read_bytes()))


@pytest.mark.parametrize("name", built_in_names())
def test_every_bank_exercise_validates(name):
    VALIDATOR.validate(bank_file(name))


@pytest.mark.parametrize(
    "keys",
    [
        {"show": "plot", "parts": "b1", "story": None, "title": 2024},
        {"parts": {"ask": "one_of_my_own"}},
        {"parts": [{"id": "a", "question": "?", "options": ["Up", {"text": "Down", "right": "b1 < 0"}]}]},
    ],
)
def test_shorthands_validate(keys):
    VALIDATOR.validate(bank_file() | keys)


@pytest.mark.parametrize(
    "keys",
    [
        {"titel": "Misspelt"},
        {"show": ["scatter"]},
        {"parts": []},
        {"parts": [{"ask": "ci_b1", "level": 95}]},
        {"parts": [{"ask": "prediction", "at": [1, 2, 3]}]},
        {"data": bank_file()["data"] | {"sigma": -1}},
        {"data": bank_file()["data"] | {"n": 2}},
    ],
)
def test_slips_do_not(keys):
    assert not VALIDATOR.is_valid(bank_file() | keys)


def test_problem_sets_are_covered():
    assert VALIDATOR.is_valid(
        {"title": "A", "exercises": ["birth-weight", {"exercise": "a.yaml", "points": 5}]}
    )
    assert not VALIDATOR.is_valid({"exercises": [{"exercise": "a.yaml", "marks": 5}]})


def test_asks_are_offered_with_their_names():
    *offered, _ = json_schema()["definitions"]["ask"]["anyOf"]
    assert {"const": "b1", "description": "slope"} in offered
    assert sorted(each["const"] for each in offered) == Templates().names("parts")
