import re

import pytest

import grader
from grader.course.printed_key import inward, printed_answer


@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        ((0.211346, 0.231346), ("0.2114", "0.2313")),
        ((-5.43219, -5.40001), ("-5.432", "-5.401")),
        ((4.7, 4.76), ("4.70", "4.76")),
        ((1.000011, 1.000039), ("1.00002", "1.00003")),
        ((-0.012349, 0.0), ("-0.01234", "0")),
        ((123456.0, 129999.0), ("123500", "129900")),
        ((1.23456e-20, 2e-20), ("1.235e-20", "2e-20")),
        ((8.0, 8.0), ("8",)),
    ],
)
def test_ranges_are_rounded_inward(ends, expected):
    assert inward(ends, 4) == expected


def test_what_the_key_prints_is_marked_right(exercise_file, tmp_path):
    tight = {"ask": "b1", "id": "tight", "tolerance": {"absolute": 1e-6}}
    parts = ["b0", "df", "sigma2", "p_b1", tight, "equation", "ci_b1", "slope_meaning"]
    record = grader.build(exercise_file(parts=parts), students=20, out=tmp_path / "out", seed="key").record
    (blueprint,) = record.blueprints()
    keys = [
        [
            printed_answer(blueprint, *pair)
            for pair in zip(blueprint.tasks, each.variants[0].questions, strict=True)
        ]
        for each in record.students
    ]

    def one_end(lines, side):
        """An end of a single number's range, or else the answer."""
        found = re.fullmatch(r"(\S+) to (\S+)", lines[1]) if lines[1:] else None
        return found[side] if found else lines[0]

    assert any(lines[-1] == "or < 0.001" for key in keys for lines in key)
    for typed in (lambda lines: lines[0], lambda lines: one_end(lines, 1), lambda lines: one_end(lines, 2)):
        rows = [["student", *(task.id for task in blueprint.tasks)]]
        rows += [[each.student.id, *map(typed, key)] for each, key in zip(record.students, keys, strict=True)]
        (tmp_path / "answers.tsv").write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
        grader.grade(tmp_path / "out", tmp_path / "answers.tsv")
        marks = (tmp_path / "out/results/marks.csv").read_text(encoding="utf-8")
        assert marks.count(",correct,") == 20 * len(parts)
