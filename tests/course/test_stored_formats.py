"""Folders that a release stored must open, whole, for ever. Never write these fixtures again."""

import csv
import shutil
from pathlib import Path

import grader


def test_a_format_1_folder_keeps_its_marks_and_takes_a_late_student(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "hw")
    grader.grade(folder)
    with (folder / "results/grades.csv").open(encoding="utf-8-sig") as file:
        grades = [(row["student"], row["points"], row["max_points"]) for row in csv.DictReader(file)]
    # The second has a lost sign, an override, a blank, and a top-up for a dropped part.
    assert grades == [("s001", "11", "11"), ("s002", "8.71", "11")]
    assert "Right on paper" in " ".join(grader.explain_in_words(folder, "s002", "sigma2").split())
    assert grader.build(students=3, out=folder).added == 1
    assert (folder / "students/s001/sheet.html").exists()
