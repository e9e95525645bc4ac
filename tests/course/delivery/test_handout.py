import csv
import io
import zipfile
from pathlib import Path

import pytest

from grader.course.delivery.handout import mail_merge_table, moodle_feedback_zip
from grader.course.people.roster import Student
from grader.errors import GraderError

ROSTERS = Path(__file__).parents[1] / "rosters"
CLASS = [Student("b", "=Bo", "BO@example.com"), Student("a", "Ada", "ada@example.com"), Student("c", "Cy")]


@pytest.fixture
def files(tmp_path):
    for student in CLASS:
        (tmp_path / student.id).mkdir()
        (tmp_path / student.id / "my_sheet.html").write_text(student.id, encoding="utf-8")
    return {student.id: [tmp_path / student.id / "my_sheet.html"] for student in CLASS}


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def test_each_participant_gets_only_their_own(files):
    warnings = []
    content = moodle_feedback_zip(ROSTERS / "moodle_worksheet.csv", CLASS, files, warn=warnings.append)
    assert unzipped(content) == {
        "Ada Example_71_assignsubmission_file_my_sheet.html": b"a",
        "Bo Müller Jr_72_assignsubmission_file_my_sheet.html": b"b",
    }
    assert [warning[:3] for warning in warnings] == ["'c'"]


def test_a_name_cannot_redirect_a_file(files):
    student = Student("a", "../x_9_assignsubmission_file_", lms="moodle", lms_id="71")
    (name,) = unzipped(moodle_feedback_zip(None, [student], files))
    assert name.split("_", 4)[:2] == ["x 9 assignsubmission file", "71"]


def test_only_a_worksheet_will_do(files):
    with pytest.raises(GraderError, match="Download grading worksheet"):
        moodle_feedback_zip(ROSTERS / "moodle_gradebook.csv", CLASS, files)


def test_mail_merge(files):
    warnings = []
    del files["a"]
    assert list(csv.reader(io.StringIO(mail_merge_table(CLASS, files, warn=warnings.append)))) == [
        ["id", "name", "email", "attachment1"],
        ["b", "'=Bo", "BO@example.com", str(files["b"][0])],
        ["c", "Cy", "", str(files["c"][0])],
    ]
    assert "1 of 2" in warnings[0]


def test_a_shared_address_is_reported(tmp_path):
    students, warnings = [Student("1", email="a@x"), Student("2", email="A@x")], []
    mail_merge_table(students, {each.id: [tmp_path / each.id] for each in students}, warn=warnings.append)
    assert warnings == ["'a@x' would get the files of 2 students. Correct it before sending."]
