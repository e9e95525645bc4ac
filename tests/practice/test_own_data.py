import shutil
import subprocess

import numpy as np
import pytest

from grader.errors import GraderError
from grader.exercise.templates import Templates
from grader.practice.attempt import Review
from grader.practice.own_data import OFFERED, OwnData, pose
from grader.practice.pasted import read_pasted

X, Y = (1.5, 2.0, 3.0, 4.0), (2.0, -3.5, 5.0, 9.0)
TEMPLATES = Templates()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5\t2\r\n2\t-3.5\r\n3\t5\r\n4\t9\r\n", ("x", "y")),
        ("Age (y)\tBody mass\n1.5\t2\n2\t−3.5\n\n3\t5\n4\t9", ("Age (y)", "Body mass")),
        ("a,b\n1.5,2\n2,-3.5\n3,5\n4,9", ("a", "b")),
        ("1.5, 2\n2, -3.5\n3, 5\n4, 9", ("x", "y")),
        ("1,5;2\n2;-3,5\n3;5\n4;9", ("x", "y")),
        ("1,5 2\n2 -3,5\n3 5\n4 9", ("x", "y")),
        ("(1.5, 2)\n(2, -3.5)\n(3, 5)\n(4, 9)", ("x", "y")),
        ("(1.5, 2), (2, -3.5), (3, 5), (4, 9)", ("x", "y")),
        ("  age  mass\n1 1.5   2.0\n2 2.0  -3.5\n3 3.0   5.0\n4 4.0   9.0", ("age", "mass")),
        ("Hours of study   Exam score\n1.5 2\n2 -3.5\n3 5\n4 9", ("x", "y")),
        ("y x\n2 1.5\n-3.5 2\n5 3\n9 4", ("x", "y")),
        ("1.5 2 3 4\n2 -3.5 5 9", ("x", "y")),
        ("Hours of study 1.5 2 3 4\nScore 2 -3.5 5 9", ("Hours of study", "Score")),
        ("x: 1.5, 2, 3, 4\ny: 2, -3.5, 5, 9", ("x", "y")),
        ("age <- c(1.5, 2, 3, 4)\nmass <- c(2,-3.5,5,9)", ("age", "mass")),
    ],
)
def test_pasted_layouts(text, names):
    numbers = read_pasted(text)
    assert (numbers.columns, numbers.names) == ((X, Y), names)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (OwnData(""), "at least 3"),
        (OwnData("1 2\n2 3"), "at least 3"),
        (OwnData("1 2\n2 x3\n3 5"), "line 2: 'x3'"),
        (OwnData("1 2\n2\n3 5\n4 4"), "lack an x or a y"),
        (OwnData("5 2 7\n2 3 1\n3 5 2"), "line 1: has 3 values"),
        (OwnData("1 2 3 4\n2 3 5"), "4 values of x and 3 of y"),
        (OwnData("1 2\n1 3\n1 5"), "x is constant"),
        (OwnData("1 2\n2 4\n3 6"), "exactly on the line"),
        (OwnData("1,200\t2\n2,300\t3\n3,100\t5"), "decimal mark"),
        (OwnData("1e20 2\n2e20 3\n3e20 5"), "too large"),
        (OwnData("1 2\n" * 1_002), "limit of 1,000 rows"),
        (OwnData("1" * 70_000), "limit of 60,000"),
        (OwnData("1 2\n2 3\n3 5", asks=()), "at least one"),
        (OwnData("1 2\n2 3\n3 5", asks=("prediction",)), "value of x"),
    ],
)
def test_refusals_name_the_cause(given, message):
    with pytest.raises(GraderError, match=message):
        pose(given, TEMPLATES)


def test_everything_offered_is_marked():
    x, y = np.array([2, 4, 5, 8, 9, 11]), np.array([51, 58, 70, 77, 74, 90])
    asks = tuple(ask for group in OFFERED.values() for ask in group)
    text = "\n".join(f"{a} {b}" for a, b in zip(x, y, strict=True))
    review = Review(pose(OwnData(text, asks, at="6,5", level=0.9), TEMPLATES))
    slope, intercept = np.polyfit(x, y, 1)
    typed = {worked.id: worked.typed for worked in review.posed.solution.parts}
    typed |= {"b1": f"{slope:.6g}", "prediction": f"{intercept + 6.5 * slope:.6g}"}
    assert [part.mark.verdict for part in review.checking(typed).parts] == ["correct"] * len(asks)
    by_n = np.mean((y - intercept - slope * x) ** 2)
    assert "divide-by-n" in review.checking({"sigma2": f"{by_n:.5g}"}).part("sigma2").mark.mistakes


def test_names_cannot_start_a_formula():
    posed = pose(OwnData("=A1\tif\n1\t2\n2\t3\n3\t5"), TEMPLATES)
    assert posed.for_spreadsheet == "A1\tif\n1\t2\n2\t3\n3\t5\n"


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_reads_the_copied_data():
    posed = pose(OwnData('a"b\\\tif\n' + "".join(f"{at}\t{at % 7}\n" for at in range(30))), TEMPLATES)
    script = posed.for_r + "cat(dim(d), colSums(d))"
    assert subprocess.check_output(["Rscript", "-"], input=script, encoding="utf-8") == "30 2 435 85"
