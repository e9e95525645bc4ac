import pytest

import grader
from grader.course import remembered_marks
from grader.course.folder import Folder
from grader.course.progress import silent
from grader.course.results import mark_class
from grader.marking.marker import Marker


@pytest.fixture
def marked_again(homework, monkeypatch):
    """Checks the folder's results against fresh ones, and gives how many students had to be marked."""
    homework.grade({"ada": {"b1": "-3"}, "bo": {"b0": "what"}, "cy": {"sigma2": "3,266"}})
    counts, mark = [], Marker.mark
    monkeypatch.setattr(Marker, "mark", lambda *given: counts.append(len(given[1])) or mark(*given))

    def check():
        with Folder.open(homework.folder) as folder:
            stored = folder.record(), folder.submissions().received, folder.decisions()
            fresh = mark_class(*stored)
            counts.clear()
            assert remembered_marks.current_results(folder, *stored, silent) == fresh
        return sum(counts)

    return check


def test_only_students_with_a_decision_about_them_are_marked_again(homework, marked_again):
    assert marked_again() == 0
    for student in ("ada", "di"):
        grader.override(homework.folder, student, "b1", 0.5, reason="On paper")
    assert marked_again() == 1
    grader.regrade(homework.folder, drop="b0", no_lower=True)
    assert marked_again() == 2
    grader.override(homework.folder, "ada", "b1", None, reason="Not after all")
    assert marked_again() == 2


@pytest.mark.parametrize(
    ("name", "old", "new", "count"),
    [
        ("instructor/submissions.json", b'"-3"', b'"-4"', 1),
        ("instructor/record.json", b'"decimal_mark":null', b'"decimal_mark":","', 3),
        ("instructor/record.json", b'"figures":3,', b'"figures":4,', 3),
        (".marks", b"points", b"p", 3),
    ],
)
def test_marks_are_not_reused_once_anything_behind_them_changes(
    homework, marked_again, name, old, new, count
):
    path = homework.folder / name
    path.write_bytes(path.read_bytes().replace(old, new))
    assert marked_again() == count


def test_another_version_of_grader_marks_afresh(marked_again, monkeypatch):
    monkeypatch.setattr(remembered_marks, "_PROGRAM", "another")
    assert marked_again() == 3
