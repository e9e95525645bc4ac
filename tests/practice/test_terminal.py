import pytest
from click.testing import CliRunner

import grader
from grader.cli import commands
from grader.practice.text_plot import COLUMNS, ROWS, text_plot
from grader.render.plots import scatter


def run(*arguments, typing):
    return CliRunner().invoke(commands, ["practice", *arguments], input=typing)


def test_a_whole_problem_then_the_end_of_input():
    posed = grader.problem("birth-weight", 1)._review.posed
    b1, b0, *_ = (worked.typed for worked in posed.solution.parts)
    result = run("birth-weight", "--number", "1", typing=f"lots\n99\n{b1}\nhint\n{b0}\nshow\nskip\n\n")
    assert result.exit_code == 0
    steps = [
        "β̂₁",
        "does not count",
        "✗ Not yet",
        "✓ Correct",
        "β̂₀ = ",
        "✓ Correct",
        "Answer:",
        "2 of 4 right",
    ]
    rest = result.output
    for step in [*steps, "Birth weight and gestational age", "Goodbye."]:
        assert step in rest
        rest = rest.partition(step)[2]
    assert not set("$\\") & set(result.output)


def test_ctrl_c_leaves_cleanly():
    def interrupt(prompt):
        raise KeyboardInterrupt

    said = []
    grader.practise("birth-weight", ask=interrupt, say=said.append)
    assert said[-1].strip() == "Goodbye."


def test_save_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = run("birth-weight", "--number", "5", typing="save\nsave\nquit\n").output
    assert output.count("Wrote birth-weight-5.csv") == output.count("was not written") == 1
    assert (tmp_path / "birth-weight-5.csv").read_text(encoding="utf-8").startswith("ga,weight\n")


@pytest.mark.parametrize("arguments", [["birth-wieght"], ["birth-weight", "--number", "0"]])
def test_bad_input_exits_with_2(arguments):
    assert run(*arguments, typing="").exit_code == 2


def test_points_are_drawn_where_they_lie():
    lines = text_plot(scatter([0, 5, 10], [0, 10, 1], "Across", "Up")).splitlines()[1 : ROWS + 1]
    (top, middle), (low, right), (lowest, left) = [
        (at, line.index("●")) for at, line in enumerate(lines) if "●" in line
    ]
    assert top < ROWS / 4 < ROWS * 3 / 4 < low < lowest
    assert abs(middle - (left + right) / 2) <= 1
    assert right - left > COLUMNS * 3 / 4
