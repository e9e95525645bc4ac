"""The built-in questions, asked of exercises unlike those in the bank."""

import re

import numpy as np
import pytest
from scipy import stats

from grader.errors import GraderError
from grader.exercise import library
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.exercise.templates import Templates
from grader.generate.variants import Generator
from grader.marking.marker import Marker
from grader.render.problem import Presenter
from grader.render.solution import Solver

TEMPLATES = Templates()
ENTRIES = {ask: library.entry(TEMPLATES, ask) for ask in TEMPLATES.names("parts")}
CHOICES = {ask: entry.parts[0] for ask, entry in ENTRIES.items() if entry.parts[0].options}
NEED_A_FAULT = ("failed_assumption", "assumption_effect", "outlier_or_leverage")
RAIN = {"name": "rain", "range": [15, 45], "decimals": 0}
LOGGED_CROP = {
    "y": {"name": "crop", "unit": "kg", "decimals": 1, "transform": "log"},
    "beta0": 3,
    "sigma": 0.2,
}
SETTINGS = {
    "no units, falling": {"x": RAIN, "y": {"name": "crop"}, "beta1": -1.4},
    "same units": {"x": RAIN | {"unit": "%"}, "y": {"name": "crop", "unit": "%"}, "beta1": 1.4},
    "money, randomised": {
        "x": RAIN | {"unit": "$"},
        "y": {"name": "a_b*", "unit": "£"},
        "beta1": 1.4,
        "randomised": True,
    },
    "log x": {"x": RAIN | {"transform": "log"}, "beta1": 40},
    "log y": LOGGED_CROP | {"x": RAIN, "beta1": -0.05},
    "log both": LOGGED_CROP | {"x": RAIN | {"transform": "log"}, "beta1": 1.4},
}


def issued(path, students=40):
    blueprint = Blueprint(load_exercise(path))
    return blueprint, Generator(blueprint).variants("seed", list(map(str, range(students))))


def right_text(question):
    return question.options[int(question.key[0]) - 1]


@pytest.mark.parametrize("data", SETTINGS.values(), ids=SETTINGS)
def test_every_choice_can_be_asked_solved_and_marked(exercise_file, data):
    is_logged = any("transform" in data.get(axis, ()) for axis in "xy")
    asks = [ask for ask in CHOICES if ask not in NEED_A_FAULT and (is_logged or ask != "log_slope")]
    parts = [{"ask": ask} | ({"at": 70} if ask == "extrapolation" else {}) for ask in asks]
    blueprint, variants = issued(exercise_file(data=data, parts=parts), 3)
    solutions = Solver(Presenter(blueprint)).solutions(variants)
    typed = [{part.id: part.typed for part in solution.parts} for solution in solutions]
    assert {mark.verdict for marks in Marker(blueprint).mark(variants, typed) for mark in marks} == {
        "correct"
    }
    for question, worked in zip(variants[0].questions, solutions[0].parts, strict=True):
        assert len(set(question.options)) == len(question.options)
        assert worked.explanation
        assert not re.search(
            r"\{\{|\{%|\bnan\b|None", " ".join([question.text, worked.explanation, *question.options])
        )


@pytest.mark.parametrize("ask", CHOICES)
def test_every_option_that_can_be_wrong_has_a_name_and_a_hint(ask):
    assert all(option.name and option.hint for option in CHOICES[ask].options if option.right is not True)


def test_length_does_not_give_the_right_option_away(exercise_file):
    fixed = [ask for ask, part in CHOICES.items() if any(option.right is True for option in part.options)]
    _, (variant,) = issued(exercise_file(data=SETTINGS["log y"], parts=fixed), 1)
    ratios = [
        len(right_text(question))
        / max(len(text) for text in question.options if text != right_text(question))
        for question in variant.questions
        if " " in re.sub(r"\$.*?\$", "", right_text(question))
    ]
    assert max(ratios) < 1.25
    assert np.mean(np.array(ratios) > 1) <= 1 / 3


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_a_conclusion_follows_from_the_data_and_can_be_typed_in_words(exercise_file, alternative):
    part = {"ask": "conclusion", "against": 0.75, "alpha": 0.1, "alternative": alternative}
    blueprint, variants = issued(exercise_file(data={"beta1": [0.1, 1.4]}, parts=[part]), 100)
    rejects = []
    for variant in variants:
        fit = stats.linregress(
            variant.x, np.array(variant.y) - 0.75 * np.array(variant.x), alternative=alternative
        )
        assert not 0.1 / 1.3 < fit.pvalue < 0.1 * 1.3
        rejects.append(fit.pvalue < 0.1)
    assert 10 < sum(rejects) < 90
    for text, is_rejection in (
        ("reject", True),
        ("Reject H0", True),
        ("do not reject", False),
        ("fail to reject the null", False),
    ):
        marks = Marker(blueprint).mark(variants, [{"conclusion": text}] * len(variants))
        assert [mark.verdict for (mark,) in marks] == [
            "correct" if each == is_rejection else "wrong" for each in rejects
        ]


def test_the_best_line_is_plainly_best(exercise_file):
    for variant in issued(exercise_file(parts=["best_line"], show=["plot"]))[1]:
        (question,) = variant.questions
        lines = [re.fullmatch(r"\$y = (\S+) (. \S+)x\$", option).groups() for option in question.options]
        sums = [
            sum(
                (y - float(a) - float(b.replace(" ", "")) * x) ** 2
                for x, y in zip(variant.x, variant.y, strict=True)
            )
            for a, b in lines
        ]
        assert np.argmin(sums) + 1 == question.key[0]
        assert sorted(sums)[1] > 1.8 * min(sums)


def test_interpretations_follow_from_the_students_own_data(exercise_file):
    parts = ["slope_meaning", "intercept_meaning", {"ask": "extrapolation", "at": [20, 70]}, "residual_sign"]
    data = {"x": RAIN | {"range": [-5, 45]}, "beta1": [-1, 1]}
    seen = set()
    for variant in issued(exercise_file(data=data, parts=parts))[1]:
        slope, intercept, prediction, residual = variant.questions
        b1, b0 = np.polyfit(variant.x, variant.y, 1)
        row = int(residual.settings["point"]) - 1
        facts = (
            b1 > 0,
            min(variant.x) <= 0,
            prediction.settings["at"] <= max(variant.x),
            variant.y[row] > b0 + b1 * variant.x[row],
        )
        assert facts == (
            right_text(slope).endswith("higher."),
            "the data support" in right_text(intercept),
            "interpolation" in right_text(prediction),
            right_text(residual).startswith("Above"),
        )
        seen |= set(enumerate(facts))
    assert len(seen) == 8


def test_rounding_an_earlier_answer_cannot_change_the_right_option(exercise_file):
    options = [{"text": "Above", "right": "b1 > 10.04"}, {"text": "Below", "right": "b1 <= 10.04"}]
    parts = ["b1", {"id": "side", "question": "Which?", "options": options}]
    for variant in issued(exercise_file(data={"beta1": 10.04}, parts=parts), 100)[1]:
        as_answered = float(f"{variant.questions[0].key[0]:.3g}")
        assert (right_text(variant.questions[1]) == "Above") == (as_answered > 10.04)


@pytest.mark.parametrize(("randomised", "start"), [(True, "Yes"), (False, "No")])
def test_causation_depends_on_the_design(exercise_file, randomised, start):
    _, (variant,) = issued(exercise_file(data={"randomised": randomised}, parts=["causation"]), 1)
    assert right_text(variant.questions[0]).startswith(start)


def test_the_anova_table_is_six_parts_under_one_id(exercise_file):
    parts = load_exercise(exercise_file(parts=[{"ask": "anova_table", "id": "t", "points": 0.5}])).parts
    assert [part.id for part in parts] == ["t_df", "t_syy", "t_ss_regression", "t_rss", "t_sigma2", "t_f"]
    assert sum(part.points for part in parts) == 3


@pytest.mark.parametrize(
    ("ask", "data", "show", "message"),
    [
        ("log_slope", {}, "table", "needs `transform: log`"),
        ("best_line", {}, "r-output", "needs one of these in `show`"),
        ("failed_assumption", {}, "residual-plot", "needs a known fault"),
        ("failed_assumption", {"n": 30, "fault": "skewed"}, "residual-plot", "Add qq-plot"),
        ("assumption_effect", {"n": 30, "fault": ["curved", "correlated"]}, "plot", "Add order-plot"),
        (
            "outlier_or_leverage",
            {"n": 30, "fault": ["outlier", "none"]},
            "plot",
            "no option fits the fault `none`",
        ),
    ],
)
def test_an_unsuitable_question_is_refused(exercise_file, ask, data, show, message):
    with pytest.raises(GraderError, match=message):
        load_exercise(exercise_file(data=data, parts=[ask], show=show))


@pytest.mark.parametrize("ask", NEED_A_FAULT)
def test_real_data_have_no_known_fault(exercise_file, tmp_path, ask):
    (tmp_path / "real.csv").write_text("rain,crop\n1,2\n2,5\n3,4\n4,9\n", encoding="utf-8")
    data = dict.fromkeys(["n", "beta0", "beta1", "sigma"]) | {"file": "real.csv", "x": {"name": "rain"}}
    with pytest.raises(GraderError, match="real data have no known fault"):
        load_exercise(exercise_file(data=data, parts=[ask], show="residual-plot"))
