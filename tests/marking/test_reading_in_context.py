"""What the exercise and the assignment contribute to reading an answer."""

import csv

import pytest
import yaml

import grader


def test_a_unit_that_the_answer_cannot_be_in_is_not_dropped(with_fit):
    issued = with_fit([{"ask": "prediction", "at": 7}], x_keys={"unit": "weeks"}, y_keys={"unit": "kg"})
    assert issued.verdict_of_each("prediction", "19 kg", "19 weeks") == ["correct", "unreadable"]


@pytest.mark.parametrize(
    ("keys", "readings"), [({}, ["3.266", "3266", ""]), ({"decimal_mark": ","}, ["3.266"] * 3)]
)
def test_a_comma_is_settled_by_the_assignment_or_else_by_any_of_its_exercises(
    exercise_file, tmp_path, keys, readings
):
    names = [exercise_file(name, parts=["b1"], show=["file"]).name for name in ("first", "second")]
    (tmp_path / "set.yaml").write_text(yaml.safe_dump({"exercises": names} | keys), encoding="utf-8")
    students = [grader.Student(each) for each in ("comma", "point", "neither")]
    folder = grader.build(tmp_path / "set.yaml", out=tmp_path / "hw", students=students, seed="1").folder
    answers = 'student,first.b1,second.b1\ncomma,"3,266","0,7"\npoint,"3,266",0.7\nneither,"3,266",7\n'
    (tmp_path / "answers.csv").write_text(answers, encoding="utf-8")
    grader.grade(folder, tmp_path / "answers.csv", feedback=False)
    with (folder / "results" / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["read_as"] for row in csv.DictReader(file) if row["exercise"] == "first"] == readings
