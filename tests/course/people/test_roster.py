from pathlib import Path

import msgspec
import pytest

from grader.course.people.roster import Student, read_roster
from grader.errors import GraderError

ROSTERS = Path(__file__).parents[1] / "rosters"


def typed(tmp_path, text):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize(
    ("name", "ids", "left_out"),
    [
        ("canvas", ["1041", "1042"], ["Manual Posting", "Points Possible", "Student, Test"]),
        ("brightspace", ["00731", "1041"], []),
        ("blackboard", ["aokafor", "b_berg"], ["PreviewUser"]),
        ("gradescope", ["ada@uni.edu", "bo@uni.edu"], ["Instructor", "TA"]),
    ],
)
def test_exports(name, ids, left_out):
    roster = read_roster(ROSTERS / f"{name}.csv")
    assert (roster.lms, [s.id for s in roster.students], roster.students[0].number) == (name, ids, "00731")
    assert all(who in sentence for who, sentence in zip(left_out, roster.left_out, strict=True))
    assert (
        msgspec.json.decode(msgspec.json.encode(roster.students), type=tuple[Student, ...]) == roster.students
    )


@pytest.mark.parametrize("export", ["participants", "gradebook", "worksheet"])
def test_moodle_exports_agree_on_ids(export):
    roster = read_roster(ROSTERS / f"moodle_{export}.csv")
    assert roster.lms == "moodle"
    assert {s.id: s.name for s in roster.students}["bo@example.com"] == "Bo Müller, Jr."
    assert any("teacher" in warning for warning in roster.warnings) == (export == "participants")


def test_blackboard_xls_is_utf16_with_tabs(tmp_path):
    text = (ROSTERS / "blackboard.csv").read_text(encoding="utf-8").replace('","', '"\t"')
    (tmp_path / "gc.xls").write_bytes(text.encode("utf-16"))
    assert read_roster(tmp_path / "gc.xls").students == read_roster(ROSTERS / "blackboard.csv").students


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,name,email\n007,Ada O,a@x.org", ("007", "Ada O", "a@x.org")),
        ("Class list\n\nE-mail; Student No. ;Surname;Name\na@x.org; 007 ;O;Ada", ("007", "Ada O", "a@x.org")),
        ("Student,ID\nAda O,007", ("007", "Ada O", "")),
        ("student,name\n007,Ada O", ("007", "Ada O", "")),
        ("email\nA@x.org", ("a@x.org", "", "A@x.org")),
        ("name\nO, Ada", ("O, Ada", "O, Ada", "")),
        ('id,contact\n="007",a@x.org', ("007", "", "a@x.org")),
        ("id,name\n007,Ada O\nTotal: 1,", ("007", "Ada O", "")),
    ],
)
def test_typed_rosters(tmp_path, text, expected):
    assert [(s.id, s.name, s.email) for s in typed(tmp_path, text).students] == [expected]


def test_awkward_ids_are_legal_and_distinct(tmp_path):
    ids = ["../x", "CON", "Ab", "ab", "7", "007", "NA", "total", "id"]
    roster = typed(tmp_path, "id,name\n" + "".join(f"{each},Someone\n" for each in ids))
    assert [student.id for student in roster.students] == ids


def test_an_identical_row_is_reported_once(tmp_path):
    roster = typed(tmp_path, "id,name\n1,Ada\n1,Ada\n")
    assert len(roster.students) == 1
    assert "repeats line 2" in roster.left_out[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Ada\n2,Bo\n1,Cy\n", "lines 2 and 4"),
        ("1,Ada\n2,Bo\n", "no column is headed id"),
        ("id,name\n", "lists no students"),
        ("id,name,email\n1,O, Ada,a@x.org\n", ":2: has more cells"),
        ("id\n1.23457E+11\n", "rounded the id"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(GraderError, match=message):
        typed(tmp_path, text)


def test_an_email_column_with_a_gap_and_its_own_heading_is_kept(tmp_path):
    (tmp_path / "r.csv").write_text("id,Tutor email,Email (uni)\n1,t@x,a@x\n2,t@x,\n", encoding="utf-8")
    assert [student.email for student in read_roster(tmp_path / "r.csv").students] == ["a@x", ""]
