import pytest

from grader.course.answers.times import read_time


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2026/09/03 1:15:38 PM GMT+2", "2026-09-03T13:15:38+02:00"),
        ("2026/09/03 12:15:38 a.m. EST", "2026-09-03T00:15:38"),
        ("2026-09-03 10:15:38.123456000 -07:00", "2026-09-03T10:15:38-07:00"),
        ("2026-09-03T10:15:38Z", "2026-09-03T10:15:38+00:00"),
        ("2026-09-03-10-15-38", "2026-09-03T10:15:38"),
        ("46268.5", "2026-09-03T12:00:00"),
        ("9/3/26 10:15", "2026-09-03T10:15:00"),
        ("03.09.2026 10:15", "2026-09-03T10:15:00"),
        ("Sep 3, 2026 926 PM", "2026-09-03T21:26:00"),
        ("Thursday, 3 September 2026,  3:25 PM", "2026-09-03T15:25:00"),
    ],
)
def test_read_time(text, iso):
    assert read_time(text).isoformat() == iso


@pytest.mark.parametrize("text", ["", "-", "0.22", "31/31/2026 10:00", "3 foo 2026", "2026-01-01 10:00 +99"])
def test_other_text_is_no_time(text):
    assert read_time(text) is None
