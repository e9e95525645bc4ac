from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
import statsmodels.api as sm

import grader

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.ipynb"))


def test_numbers_from_software_are_taken_as_they_come(tmp_path):
    path = tmp_path / "steep.yaml"
    path.write_text(
        "title: Steep\nshow: [file]\nparts: [{ask: equation}, {ask: ci_b1}, {ask: p_b1}, {ask: b1}]\n"
        "data: {n: 80, x: {name: a, range: [0, 9]}, y: {name: b}, beta0: 3, beta1: -5, sigma: 1}\n",
        encoding="utf-8",
    )
    problem = grader.problem(path, 3)
    fit = sm.OLS(problem.data["b"], sm.add_constant(problem.x)).fit()
    verdicts = problem.check(equation=fit.params, ci_b1=fit.conf_int()[1], p_b1=0.0, b1=fit.params[1:])
    assert verdicts
    assert verdicts._repr_html_().count("<b>Correct</b>") == len(verdicts) == 4
    assert "True line" in verdicts._repr_html_()


def test_verdicts_diagnose_and_follow_through():
    problem = grader.problem("birth-weight", 1)
    swapped = np.polyfit(problem.y, problem.x, 1)[0]
    first = problem.check(b1=swapped, sigma2=float("nan"))
    assert not first
    assert first["b1"].mistakes
    assert first["sigma2"].verdict == "unreadable"
    assert "✗ Not yet" in repr(first)
    assert problem.check(b0=problem.y.mean() - swapped * problem.x.mean())["b0"].verdict == "follow-through"


def test_a_problem_shows_no_answer_until_asked():
    problem = grader.problem("birth-weight", 1)
    answer = f"{np.polyfit(problem.x, problem.y, 1)[0]:.3f}"
    for show in (repr, lambda shown: shown._repr_html_()):
        assert "gestational age" in show(problem)
        assert answer not in show(problem)
        assert answer in show(problem.solution())
    assert [answer in repr(problem.hint("b1")) for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    ("answers", "message"),
    [({"b2": 1}, "not a part"), ({"b1": [1, 2]}, "one number"), ({}, "its part's name")],
)
def test_misuse_is_explained(answers, message):
    with pytest.raises(grader.GraderError, match=message):
        grader.problem("birth-weight", 1).check(**answers)


@pytest.mark.slow
def test_the_example_runs():
    (path,) = EXAMPLES
    notebook = nbclient.execute(nbformat.read(path, as_version=4), timeout=120)
    shown = [
        out.get("data", {}).get("text/html", "") for cell in notebook.cells for out in cell.get("outputs", ())
    ]
    for expected in ("<math", "<b>Correct</b>", "<b>Not yet</b>", "True line", "dataframe"):
        assert any(expected in html for html in shown)


def test_an_answer_without_a_name_is_explained():
    with pytest.raises(grader.GraderError, match=r"check\(b1="):
        grader.problem("birth-weight").check(0.2)
