from pathlib import Path

import pytest

from grader.course.delivery.gradebooks import gradebook
from grader.course.people.roster import Student, read_roster
from grader.errors import GraderError

ROSTERS = Path(__file__).parents[1] / "rosters"
PLAIN = [Student("00731", "Ada Okafor", "ada@example.com"), Student("5", "Di Absent", "di@example.com")]
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,"


def lines(content):
    return content.decode("utf-8-sig").splitlines()


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (
            "canvas",
            [
                f"{CANVAS}Homework 1 (4821)",
                "    Points Possible,,,,,10",
                '"Okafor, Ada",1041,00731,aokafor,STAT 101,0',
            ],
        ),
        (
            "brightspace",
            [
                "OrgDefinedId,Username,Homework 1 Points Grade <Numeric MaxPoints:10 Weight:5>,"
                "End-of-Line Indicator",
                "#00731,#aokafor,0,#",
            ],
        ),
        (
            "blackboard",
            [
                '"Last Name","First Name","Username","Student ID",'
                '"Homework 1 [Total Pts: 10 Score] |2730988"',
                '"Okafor","Ada","aokafor","00731","0"',
            ],
        ),
        (
            "moodle_gradebook",
            [
                "First name,Last name,ID number,Email address,Homework 1 (Real)",
                "Ada,Example,0012345,ada@example.com,0",
            ],
        ),
    ],
)
def test_a_zero_is_written_and_an_absent_student_is_not(export, expected):
    path = ROSTERS / f"{export}.csv"
    for students in (read_roster(path).students, PLAIN):
        ada = next(student for student in students if "Ada" in student.name)
        assert lines(gradebook(None, students, {ada.id: 0.0}, 10, "homework 1", template=path)) == expected


def test_the_roster_chooses_the_system():
    students = read_roster(ROSTERS / "canvas.csv").students
    written = lines(gradebook(None, students, {"1042": 0.1 + 0.2}, 5, "HW", column="Week 2 (77)"))
    assert written == [
        f"{CANVAS}Week 2 (77)",
        "    Points Possible,,,,,5",
        '"Berg, Bo",1042,1041,b_berg,STAT 101,0.3',
    ]


@pytest.mark.parametrize(
    ("lms", "row"),
    [
        ("canvas", "Ada Okafor,,00731,ada@example.com,,7.5"),
        ("moodle", "ada@example.com,7.5"),
        ("brightspace", "00731,7.5,#"),
        ("blackboard", '"00731","7.5"'),
    ],
)
def test_from_a_plain_roster(lms, row):
    assert lines(gradebook(lms, PLAIN, {"00731": 7.5}, 10, "HW"))[-1] == row


def test_a_worksheet_is_scaled_and_its_comments_are_left_alone():
    warnings = []
    worksheet = ROSTERS / "moodle_worksheet.csv"
    content = gradebook(
        None, PLAIN, {"00731": 7.5, "5": 1}, 10, "HW", template=worksheet, warn=warnings.append
    )
    assert lines(content) == [
        "Identifier,Full name,Email address,Grade,Last modified (grade)",
        "Participant 71,Ada Example,ada@example.com,75,",
    ]
    assert ["scaled" in warnings[0], "'5' is not in" in warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("lms", "options", "message"),
    [
        (None, {}, "did not come from an LMS"),
        ("sakai", {}, "no gradebook format 'sakai'"),
        ("canvas", {"column": "Final Score"}, "Canvas ignores"),
        ("canvas", {"column": "Homwork 1", "template": ROSTERS / "canvas.csv"}, "Did you mean 'Homework 1'"),
        ("moodle", {"template": ROSTERS / "canvas.csv"}, "not a gradebook export from moodle"),
        ("canvas", {"template": ROSTERS / "canvas.csv"}, "'5' is not in"),
    ],
)
def test_refusals(lms, options, message):
    with pytest.raises(GraderError, match=message):
        gradebook(lms, PLAIN, {"5": 1}, 10, "Homework 1", **options)
