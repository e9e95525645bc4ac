import json
from urllib.request import urlopen

import pytest
import yaml
from jsonschema import Draft7Validator

import grader
from grader.exercise.json_schema import json_schema
from grader.exercise.loading import BANK, SCHEMA, built_in_names

VALIDATOR = Draft7Validator(json_schema())


def bank_file(name="birth-weight"):
    return yaml.safe_load((BANK / f"{name}.yaml").read_text(encoding="utf-8"))


def test_the_file_is_current():
    Draft7Validator.check_schema(json_schema())
    stored = json.loads(SCHEMA.read_text(encoding="utf-8"))
    assert stored == json_schema(), "Run python -m grader.exercise.json_schema"


def test_a_new_file_tells_its_editor_where_the_schema_is(tmp_path):
    text = grader.new_exercise(tmp_path / "mine").read_text(encoding="utf-8")
    with urlopen(text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")) as file:
        Draft7Validator(json.load(file)).validate(yaml.safe_load(text))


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
    assert {"const": "b1", "description": "slope"} in json_schema()["definitions"]["ask"]["anyOf"]
