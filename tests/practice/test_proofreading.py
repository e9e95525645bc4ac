import shutil

import pytest
from click.testing import CliRunner

import grader
from grader.cli import commands
from grader.course.answers.boxes import boxes_in


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return grader.build(
        ["birth-weight", "house-prices"], out=tmp_path_factory.mktemp("hw"), students=1, seed="s"
    )


@pytest.fixture
def own(built, tmp_path):
    """All that the student has."""
    return shutil.copytree(built.folder / "students" / "s001", tmp_path / "mine")


def proofread(own, text, encoding="utf-8"):
    (own / "answers.txt").write_text("student: s001\n" + text, encoding=encoding)
    return CliRunner().invoke(commands, ["proofread", str(own / "answers.txt")])


def test_lines_are_read_as_grading_reads_them(built, own):
    text = "b1: 0,22 kg per week\nb0: -5,125\nequation: y = 2x − 3\nresidual_sign: (b)\nn: many\n"
    result = proofread(own, text, "utf-16")
    assert result.exit_code == 1
    assert "is read as intercept -3, slope 2" in result.output
    assert "FIX    n " in result.output
    (graded,) = grader.grade(built.folder, own / "answers.txt", feedback=False).results
    read = [line.reading.read_as for line in grader.proofread(own).lines]
    assert read == [mark.read_as for mark in graded.marks]
    assert read[:2] == ["0.22", "-5.125"]


def test_a_wrong_but_readable_answer_passes(own):
    result = proofread(own, "b1: 999\n")
    assert result.exit_code == 0
    assert "still blank" in result.output


def test_a_misspelt_label_is_reported(own):
    result = proofread(own, "b1: 1\n\nequaton: y = 1 + 2x\n")
    assert result.exit_code == 1
    assert "line 4" in result.output
    assert "Did you mean 'equation'" in result.output


def test_the_sheet_is_needed_and_says_nothing_of_the_key(own):
    boxes = boxes_in((own / "sheet.html").read_text(encoding="utf-8"))
    assert not any(letter.isdigit() for *_, box in boxes.parts[:4] for letter in repr(box))
    (own / "sheet.html").unlink()
    result = proofread(own, "b1: 1\n")
    assert result.exit_code == 2
    assert "--sheet" in result.output
