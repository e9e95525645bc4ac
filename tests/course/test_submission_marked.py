"""Which of a student's submissions is the one that is marked."""

import grader


def test_a_submission_that_arrives_last_but_is_dated_earlier_does_not_count(homework, tmp_path):
    for day, typed in ((24, "1"), (3, "2")):
        path = tmp_path / f"{day}.csv"
        path.write_text(f"Timestamp,student,b1\n2026-09-{day:02} 10:00:00,ada,{typed}\n", encoding="utf-8")
        grader.grade(homework.folder, path, feedback=False)
    assert homework.mark("ada", "b1")["typed"] == "1"
