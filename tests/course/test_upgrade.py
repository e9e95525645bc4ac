import csv

import grader
from grader.generate import streams
from grader.marking import bands


def test_marks_survive_a_version_that_draws_other_data_and_bands(exercise_file, tmp_path, monkeypatch):
    folder, answers = tmp_path / "homework", tmp_path / "answers.csv"
    students = grader.build(exercise_file(), students=5, out=folder).record.students
    keys = {each.folder: each.variants[0].questions[0].key[0] for each in students}
    rows = [f"{name},{key * (1.03 if at % 2 else 1):.4g}" for at, (name, key) in enumerate(keys.items())]
    answers.write_text("\n".join(["student,b1", *rows]), encoding="utf-8")

    monkeypatch.setattr(bands, "SPARE_ROUNDINGS", 200)
    monkeypatch.setattr(streams, "student_key", lambda *_: bytes(32))
    grader.grade(folder, [answers])

    with (folder / "results/marks.csv").open(encoding="utf-8-sig", newline="") as file:
        verdicts = [row["verdict"] for row in csv.DictReader(file) if row["part"] == "b1"]
    assert verdicts == ["correct", "wrong", "correct", "wrong", "correct"]
