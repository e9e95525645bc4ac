import pytest

import grader
from grader import GraderError


def listed(homework):
    return [row["student"] for row in homework.table("results/grades.csv")]


def test_a_removed_student_leaves_the_results_and_handouts_until_put_back(homework, run, tmp_path):
    homework.grade({"ada": {}}, feedback=True)
    before = homework.files()
    assert "Removed Bo Müller (bo)." in run("remove", homework.folder, "Bo Müller", "7").output
    grader.build(out=homework.folder, students=[grader.Student("bo")])
    assert grader.grade(homework.folder).report.enrolled == 3 and listed(homework) == ["ada", "cy", "di"]
    grader.write_handout(homework.folder, "sheets", tmp_path / "out.csv")
    assert "Bo " not in (tmp_path / "out.csv").read_text(encoding="utf-8")
    run("remove", homework.folder, "bo", "007", "--undo")
    assert homework.files() == before


def test_work_from_a_removed_student_is_still_marked(homework):
    grader.remove(homework.folder, ["ada", "bo"])
    homework.grade({"bo": {}})
    assert homework.points() == {"bo": 4} and "ada" not in listed(homework)


@pytest.mark.parametrize(
    ("students", "undo", "message"),
    [
        (["cy", "ada"], False, "Ada Okafor .* cannot be removed"),
        ("bo", False, "cannot be removed"),
        ("cy", True, "has not been removed"),
    ],
)
def test_a_refusal_changes_nothing(homework, students, undo, message):
    homework.grade({"ada": {}})
    grader.override(homework.folder, "bo", "b1", 1, reason="On paper")
    before = homework.files()
    with pytest.raises(GraderError, match=message):
        grader.remove(homework.folder, students, undo=undo)
    assert homework.files() == before


def test_the_last_student_stays(homework):
    with pytest.raises(GraderError, match="leave nobody"):
        grader.remove(homework.folder, ["ada", "bo", "cy", "di", "007"])
