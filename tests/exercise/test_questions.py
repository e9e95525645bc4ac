import json

import pytest

from grader.errors import GraderError
from grader.exercise.loading import load_exercise
from grader.exercise.templates import Templates


def test_the_command_lists_every_question_with_what_it_takes(run):
    listed = {each.pop("ask"): each for each in json.loads(run("list", "--questions", "--json").stdout)}
    assert sorted(listed) == Templates().names("parts")
    assert listed["b1"] == {"answer": "number", "takes": [], "name": "slope"}
    assert [
        (listed[ask]["answer"], listed[ask]["takes"]) for ask in ("ci_mean", "conclusion", "anova_table")
    ] == [
        ("interval", ["at", "level"]),
        ("choice", ["alpha", "against", "alternative"]),
        ("parts", []),
    ]
    rows = run("list", "--questions").stdout.splitlines()
    assert [row.split()[0] for row in rows] == ["ask", *listed]


@pytest.mark.parametrize("stated", [{"alternative": "less"}, {"against": 1}])
def test_a_key_that_a_question_does_not_take_is_refused(exercise_file, stated):
    assert load_exercise(exercise_file(parts=[{"ask": ask} | stated for ask in ("t_b1", "p_b1")]))
    with pytest.raises(GraderError, match="has no effect on ci_b1"):
        load_exercise(exercise_file(parts=[{"ask": "ci_b1"} | stated]))
