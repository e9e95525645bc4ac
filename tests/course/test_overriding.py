import pytest

import grader
from grader import GraderError


def test_an_override_is_kept_apart_and_survives_grading_and_regrading(homework, exercise_file):
    homework.grade({"ada": {"b1": "see page 2"}})
    grader.override(homework.folder, "Ada Okafor", "b1", 0.5, reason="Right on paper")
    homework.grade({"bo": {}})
    mark = homework.mark("ada", "b1")
    assert (mark["verdict"], mark["points"], mark["automatic_points"]) == ("unreadable", "0.5", "0")
    assert (mark["change"], mark["override_reason"]) == ("override", "Right on paper")

    parts = [{"ask": "b1", "points": 4}, "b0", "sigma2", {"ask": "prediction", "at": 30}]
    grader.regrade(homework.folder, exercise_file(parts=parts))
    assert homework.points()["ada"] == 5
    grader.regrade(homework.folder, drop="b1")
    assert homework.points()["ada"] == 3
    grader.regrade(homework.folder, restore="b1")
    assert homework.points()["ada"] == 5


def test_removal_restores_the_automatic_mark_and_keeps_the_history(homework):
    homework.grade({"ada": {}})
    for points, reason in ((0, "first"), (0.25, "second"), (None, "third")):
        grader.override(homework.folder, "ada", "b1", points, reason=reason)
        assert homework.points()["ada"] == 3 + (1 if points is None else points)
    (part,) = grader.explain(homework.folder, "ada", "b1").exercises[0].parts
    assert [each.reason for each in part.overrides] == ["first", "second", "third"]


def test_an_override_binds_only_the_answer_that_it_was_made_for(homework):
    homework.grade({"ada": {"b1": "see page 2"}})
    grader.override(homework.folder, "ada", "b1", 0.5, reason="Half right on paper")
    assert not homework.grade({"ada": {"b1": " See page 2", "sigma2": ""}}).problems
    assert homework.mark("ada", "b1")["points"] == "0.5"
    (warning,) = homework.grade({"ada": {}}).problems
    assert "override no longer applies" in warning
    assert homework.mark("ada", "b1")["points"] == "1"
    assert "Not in force: the answer has changed" in grader.explain_in_words(homework.folder, "ada")


def test_work_handed_in_on_paper_can_be_marked(homework):
    homework.grade({"ada": {}})
    grader.override(homework.folder, "7", "b0", 1, reason="On paper")
    assert homework.points() == {"ada": 4, "007": 1}
    grader.override(homework.folder, "007", "b0", None, reason="Wrong student")
    assert homework.points() == {"ada": 4}


@pytest.mark.parametrize(
    ("student", "part", "points", "reason", "message"),
    [
        ("ada", "b1", 1, " ", "Give a reason"),
        ("ada", "b1", 2, "x", "from 0 to 1"),
        ("ada", "b1", -1, "x", "from 0 to 1"),
        ("ada", "b1", float("nan"), "x", "from 0 to 1"),
        ("ada", "b1", None, "x", "no override"),
        ("ada", "sigma", 1, "x", "Did you mean 'sigma2'"),
        ("Okafor", "b1", 1, "x", r"Did you mean Ada Okafor \(ada\)"),
    ],
)
def test_a_refusal_changes_nothing(homework, student, part, points, reason, message):
    before = homework.files()
    with pytest.raises(GraderError, match=message):
        grader.override(homework.folder, student, part, points, reason=reason)
    assert homework.files() == before


def test_only_pages_whose_marks_changed_are_written_again(homework):
    homework.grade({"ada": {"b1": "99"}, "bo": {}}, feedback=True)
    before, marks = homework.page("feedback/ada.html"), homework.folder / "results/marks.csv"
    (homework.folder / "results/feedback/bo.html").write_text("as it was", encoding="utf-8")
    grader.override(homework.folder, "ada", "b1", 1, reason="Right on paper")
    grader.build(out=homework.folder, students=[grader.Student("late")])
    assert homework.page("feedback/ada.html") != before
    assert homework.page("feedback/bo.html") == "as it was"

    # As if an earlier version of grader had marked Bo differently.
    marks.write_bytes(marks.read_bytes().replace(b",correct,", b",wrong,"))
    grader.override(homework.folder, "ada", "b1", None, reason="Not after all")
    assert homework.page("feedback/ada.html") == before
    assert "Bo Müller" in homework.page("feedback/bo.html")


def test_a_page_goes_with_the_only_override_that_it_showed(homework):
    homework.grade({"ada": {}}, feedback=True)
    for points in (1, None):
        grader.override(homework.folder, "bo", "b1", points, reason="On paper")
        assert (homework.folder / "results/feedback/bo.html").exists() == bool(points)
