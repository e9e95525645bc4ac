import pytest

from grader.course.people.identity import Matcher, pair_up
from grader.course.people.roster import Student

CLASS = [
    Student("Ab", "Ada Okafor", "ada@uni.edu"),
    Student("ab", "José O'Neil", username="jon"),
    Student("00731", "Sam Lee"),
    Student("042", "Sam Lee"),
    Student("0042", "Cy Berg"),
]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Ab", ["Ab"]),
        (" ab ", ["ab"]),
        ("AB", ["Ab", "ab"]),
        ("ADA@uni.edu", ["Ab"]),
        ("JON", ["ab"]),
        ("jon@uni.edu", ["ab"]),
        ("731", ["00731"]),
        ("731.0", ["00731"]),
        ("00731\u200b", ["00731"]),
        ("042", ["042"]),
        ("42", ["042", "0042"]),
        ("oneil, jose", ["ab"]),
        ("Sam Lee", ["00731", "042"]),
        ("ada@elsewhere.org", []),
        ("Ada", ["Ab"]),
        ("Cy", []),
        ("", []),
    ],
)
def test_find(text, ids):
    match = Matcher(CLASS).find(text)
    assert [student.id for student in match.candidates] == ids
    assert (match.student is not None, match.ambiguous) == (len(ids) == 1, len(ids) > 1)


def test_an_internal_number_is_not_a_student_number():
    export = [Student("731", "Cy Berg", number="0042", lms="canvas", lms_id="731")]
    assert list(pair_up(CLASS, export)) == ["0042"]


def test_a_namesake_with_another_address_is_somebody_else():
    assert pair_up(CLASS, [Student("a2@uni.edu", "Ada Okafor", "a2@uni.edu", lms="moodle")]) == {}


def test_two_rows_that_fit_equally_pair_with_nobody():
    export = [Student(f"Participant {n}", "Cy Berg", lms="moodle", lms_id=n) for n in "12"]
    assert pair_up(CLASS, export) == {}
    assert list(pair_up(CLASS, export[:1])) == ["0042"]
