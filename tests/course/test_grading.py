import os
import sys

import pytest

import grader
from grader import GraderError

NOTHING = dict.fromkeys(["b1", "b0", "sigma2", "prediction"], "")


def test_zero_blank_and_absent_are_three_things(homework):
    homework.grade({"ada": {}, "bo": dict.fromkeys(NOTHING, "-999"), "cy": NOTHING}, feedback=True)
    grades = {row["student"]: (row["points"], row["status"]) for row in homework.table("results/grades.csv")}
    assert grades["ada"] == ("4", "marked")
    assert grades["bo"] == ("0", "marked")
    assert grades["cy"] == grades["di"] == ("", "no submission")
    marks = homework.table("results/marks.csv")
    assert [row["verdict"] for row in marks if row["student"] == "cy"] == ["blank"] * 4
    assert {row["student"] for row in marks} == {"ada", "bo", "cy"}
    # A feedback page has the solution, which someone who may yet hand in must not get.
    assert sorted(path.stem for path in (homework.folder / "results/feedback").iterdir()) == ["ada", "bo"]


def test_a_blank_row_replaces_nothing_and_is_remembered(homework):
    homework.grade({"ada": {}, "cy": NOTHING})
    homework.grade({"ada": NOTHING, "bo": {}})
    assert homework.points() == {"ada": 4, "bo": 4}
    assert homework.mark("ada", "b1")["verdict"] == "correct"
    assert homework.mark("cy", "b1")["verdict"] == "blank"


def test_untouched_forms_are_blank_rows(homework):
    graded = grader.grade(homework.folder, homework.folder / "students")
    assert (graded.results, homework.points()) == ([], {})
    assert [row["verdict"] for row in homework.table("results/marks.csv")] == ["blank"] * 20


def test_a_new_submission_replaces_the_old_whole_and_grading_again_changes_nothing(homework):
    homework.grade({"ada": {}, "bo": {}})
    homework.grade({"ada": {"b1": ""}})
    before = homework.files()
    homework.grade({"ada": {"b1": ""}})
    grader.grade(homework.folder, feedback=False)
    assert homework.points() == {"ada": 3, "bo": 4}
    assert homework.files() == before


def test_an_old_file_that_is_graded_again_does_not_undo_a_resubmission(homework):
    homework.grade({"ada": {"b1": ""}, "bo": {"b1": "typo"}})
    grader.grade(homework.folder, homework.answers({"ada": {}}, "late.csv"), feedback=False)
    (problem,) = homework.grade({"bo": {}, "ada": {"b1": ""}}).problems
    assert "late.csv:2 still counts" in problem
    assert homework.points() == {"ada": 4, "bo": 4}


@pytest.mark.parametrize("names", [["copy.csv"], ["late.csv"], ["late.csv", "answers.csv"]])
def test_going_back_to_an_earlier_submission_is_reported(homework, names):
    first, second = homework.answers({"ada": {"b1": ""}}), homework.answers({"ada": {}}, "late.csv")
    assert [grader.grade(homework.folder, each, feedback=False).problems for each in (first, second)] == [
        (),
        (),
    ]
    homework.answers({"ada": {"b1": ""}}, names[-1])
    again = grader.grade(homework.folder, [first.with_name(name) for name in names], feedback=False)
    assert "earlier answers count again, in place of those from" in again.problems[-1]
    assert homework.points() == {"ada": 3}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are always Unicode")
@pytest.mark.parametrize("is_folder_given", [True, False])
def test_a_file_whose_name_is_in_another_encoding_is_marked(homework, tmp_path, is_folder_given):
    form = tmp_path / os.fsdecode(b"r\xe9ponses/Ad\xe1.txt")
    form.parent.mkdir()
    form.write_text(f"student: ada\nb1: {homework.key('ada')['b1']}\n", encoding="utf-8")
    grader.grade(homework.folder, form.parent if is_folder_given else form)
    assert homework.points() == {"ada": 1}


def test_a_late_student_is_in_the_grades_at_once(homework):
    homework.grade({"ada": {}})
    grader.build(out=homework.folder, students=[grader.Student("late")])
    assert homework.table("results/grades.csv")[-1]["student"] == "late"
    assert homework.points() == {"ada": 4}


def test_there_is_nothing_to_grade_at_first(homework):
    with pytest.raises(GraderError, match="no answers yet"):
        grader.grade(homework.folder)


def test_unreadable_answers_are_listed_until_ruled_on(homework):
    homework.grade({"ada": {"b1": "see_my *work*"}, "bo": {"b0": "1 or 2", "b1": "-999"}})
    review = homework.table("results/review.csv")
    assert [(row["student"], row["typed"]) for row in review] == [("ada", "see_my *work*"), ("bo", "1 or 2")]
    assert float(review[0]["answer"]) == pytest.approx(float(homework.key("ada")["b1"]), rel=0.005)
    assert not any("\\" in row["reason"] for row in review)
    grader.override(homework.folder, "ada", "b1", 0, reason="No working was attached")
    assert [row["student"] for row in homework.table("results/review.csv")] == ["bo"]


def test_reasons_are_plain_text(homework, exercise_file):
    slip = {"name": "bare", "formula": "b1", "hint": r"Scale $\hat{\beta}_1$ by **ten**."}
    part = {"id": "ten", "question": "Ten times the slope?", "formula": "10 * b1", "mistakes": [slip]}
    homework.folder = homework.folder.with_name("own")
    grader.build(exercise_file(parts=["b1", part]), out=homework.folder, students=1, seed="1")
    homework.grade({"s001": {"ten": homework.key("s001")["b1"]}})
    mark = homework.mark("s001", "ten")
    assert (mark["mistake"], mark["reason"]) == ("bare", "Scale β̂₁ by ten.")


def test_names_and_answers_stay_text_everywhere(homework):
    hostile = {"b1": "=1+1", "b0": "<b>x</b>", "sigma2": "@SUM(A1) [a](b) $x$", "prediction": "-5.1"}
    homework.grade({"cy": hostile, "di": hostile, "ada": hostile}, feedback=True)
    grader.override(homework.folder, "ada", "b0", 0.5, reason="=2+2", comment="<b>Half</b>")
    grader.regrade(homework.folder, drop="prediction")
    grader.write_gradebook(homework.folder, homework.folder / "results/canvas.csv", to="canvas")
    grader.write_handout(homework.folder, "feedback", homework.folder / "results/merge.csv")
    tables = list((homework.folder / "results").glob("*.csv"))
    assert len(tables) == 6
    for table in tables:
        cells = [cell for row in homework.table(table) for cell in row.values()]
        assert "'=1+1" in cells
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert homework.mark("cy", "prediction")["typed"] == "-5.1"
    for name in ("report.html", "feedback/di.html", "feedback/ada.html"):
        page = homework.page(name)
        assert "&lt;b&gt;x&lt;/b&gt;" in page
        assert not any(raw in page for raw in ("<b>x", "<b>Di", "<b>Half", 'href="b"'))


def test_feedback_names_nobody_else(homework):
    homework.grade({"ada": {}, "bo": homework.key("ada")}, feedback=True)
    grader.override(homework.folder, "bo", "b1", 0, reason="Copied from Ada Okafor", comment="Please see me.")
    page = homework.page("feedback/bo.html")
    assert "Bo Müller" in page
    assert "Please see me." in page
    assert "Okafor" not in page


def test_times_with_and_without_a_zone_leave_it_to_the_order_given(homework, tmp_path):
    for time, typed in (("2026/09/24 9:26:00 PM GMT+1", "1"), ("2026-09-03 10:00:00", "2")):
        (tmp_path / "timed.csv").write_text(f"Timestamp,student,b1\n{time},ada,{typed}\n", encoding="utf-8")
        grader.grade(homework.folder, tmp_path / "timed.csv", feedback=False)
        assert homework.mark("ada", "b1")["typed"] == typed


def test_a_folder_is_not_a_file_to_write(homework, tmp_path):
    with pytest.raises(GraderError, match="is a folder"):
        grader.export_to(homework.folder, "moodle", tmp_path)


def test_a_table_of_results_that_was_edited_by_hand_is_kept(homework, tmp_path):
    homework.grade({"ada": {}})
    grades = homework.folder / "results/grades.csv"
    grades.write_bytes(edited := grades.read_bytes().replace(b"no submission", b"off sick"))
    (warning,) = grader.write_gradebook(homework.folder, tmp_path / "up.csv", to="moodle").warnings
    assert "grades.csv was edited" in warning
    grader.override(homework.folder, "bo", "b1", 1, reason="On paper")
    homework.grade({"cy": {}})
    (copy,) = grades.parent.glob("*-edited-*")
    assert copy.read_bytes() == edited and homework.points() == {"ada": 4, "bo": 1, "cy": 4}
