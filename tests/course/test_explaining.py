import pytest

import grader
from grader import GraderError


def test_the_band_is_the_one_in_the_key_and_its_routes_are_named(homework):
    wrong = f"{float(homework.key('ada')['sigma2']) * 0.8:.4g}"
    homework.grade({"ada": {"sigma2": "old\x1b[2J"}})
    homework.grade({"ada": {"sigma2": f"[1] {wrong}"}})
    before = homework.files()
    text = " ".join(grader.explain_in_words(homework.folder, "ADA@example.org", "sigma2").split())
    row = next(row for row in homework.table("instructor/key.csv") if row["part"] == "sigma2")
    for expected in (
        f'Typed "[1] {wrong}" Read as {wrong}',
        f"Accepted {row['low']} to {row['high']}",
        "3 significant figures in the answer, 4 in the working",
        "σ̂² = RSS / df",
        "Matches divide-by-n",
        "Look at the divisor",
        r'sigma2: "old\x1b[2J"',
    ):
        assert expected in text
    assert "prediction" not in text
    assert homework.files() == before


def test_an_instructors_tolerance_is_named_as_the_source(homework, exercise_file):
    grader.regrade(homework.folder, exercise_file(parts=[{"ask": "b1", "tolerance": {"absolute": 0.01}}]))
    explained = grader.explain(homework.folder, "müller, bo")
    part = explained.exercises[0].parts[0]
    assert (explained.student.id, explained.points) == ("bo", None)
    assert part.band[0] == pytest.approx((part.key[0] - 0.01, part.key[0] + 0.01))
    text = grader.explain_in_words(homework.folder, "bo")
    assert "the instructor's tolerance: within 0.01" in text
    assert "b0: dropped" in text


def test_every_kind_of_part_is_explained(tmp_path, exercise_file):
    source = exercise_file(parts=["df", "equation", "ci_b1", "p_b1", "slope_meaning"], show=["r-output"])
    grader.build(source, out=tmp_path / "hw", students=[grader.Student(each, "Sam Lee") for each in "ab"])
    text = grader.explain_in_words(tmp_path / "hw", "a")
    for expected in ("never rounded", "intercept ", "half-width ", "< 0.001", "A. ", "output on the sheet"):
        assert expected in text
    with pytest.raises(GraderError, match=r"fits 2 students.*\(a\).*\(b\)"):
        grader.explain(tmp_path / "hw", "Sam Lee")
