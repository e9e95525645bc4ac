from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.variants import Generator
from grader.practice.attempt import FORMULA, WORKING, Review
from grader.practice.drill import LAST_NUMBER, Drill, fingerprint
from grader.practice.marking_queue import MarkingQueue
from grader.practice.recent import Recent
from grader.practice.skills import MOST_CHARACTERS, Skills, Standing


@pytest.fixture(scope="module")
def drill():
    return Drill(Blueprint(load_exercise("birth-weight")))


def right_answers(posed):
    return {worked.id: worked.typed for worked in posed.solution.parts}


def test_a_number_gives_the_same_problem_however_it_is_reached(drill):
    alone = Drill(drill.blueprint)
    alone._block_size = 1
    for posed in (drill.another(), drill.problem(LAST_NUMBER)):
        again = alone.problem(posed.number)
        assert (again.variant, again.problem, again.solution) == (
            posed.variant,
            posed.problem,
            posed.solution,
        )


def test_another_does_not_repeat(drill):
    assert len({drill.another().variant.y for _ in range(20)}) == 20


@pytest.mark.parametrize("number", ["x", 2.5, 0, -1, LAST_NUMBER + 1])
def test_numbers_out_of_range_are_refused(drill, number):
    with pytest.raises(GraderError, match="whole number from 1"):
        drill.problem(number)


@pytest.mark.parametrize("seed", ["", "practice"])
def test_no_seed_reproduces_practice(drill, seed):
    graded = Generator(drill.blueprint).variants(seed, ["1", "2", "3"])
    assert not {each.y for each in graded} & {posed.variant.y for posed in drill.first(3)}


def test_a_problem_with_graded_data_is_skipped(drill):
    taken = drill.problem(2).variant
    guarded = Drill(drill.blueprint, graded={fingerprint(taken.x[::-1], taken.y[::-1])})
    assert [posed.number for posed in guarded.first(3)] == [1, 3, 4]
    with pytest.raises(GraderError, match="not open for practice"):
        guarded.problem(2)


def test_threads_get_their_own_marks(drill):
    problems = list(drill.first(12))
    typed = [right_answers(posed) | ({"b0": "7"} if posed.number % 2 else {}) for posed in problems]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(drill.queue.mark, [posed.variant for posed in problems], typed))
    assert together == drill.marker.mark([posed.variant for posed in problems], typed)
    assert [marks[1].verdict for marks in together] == ["wrong", "correct"] * 6


def test_a_fault_in_marking_reaches_its_caller_and_no_one_later(drill):
    queue, variant = MarkingQueue(drill.marker), drill.problem(1).variant
    with pytest.raises((TypeError, AttributeError)):
        queue.mark(variant, {"b1": 5})
    assert queue.mark(variant, {})[0].verdict == "blank"


def test_the_cache_drops_what_was_used_longest_ago():
    recent = Recent(10)
    for key in "abc":
        recent.put(key, key, 4)
        recent.get("a")
    assert [recent.get(key) for key in "abc"] == ["a", None, "c"]


def test_help_comes_in_steps(drill):
    review = Review(drill.problem(1))
    assert not any(part.formulas or part.worked or part.mark for part in review.parts)
    first = review.with_hint("b1").part("b1")
    assert (first.help, first.worked) == (FORMULA, None)
    assert "S_{xy}" in first.formulas[-1].pieces[0]
    second = review.with_hint("b1").with_hint("b1").part("b1")
    assert second.help == WORKING
    assert second.worked.typed == right_answers(review.posed)["b1"]


def test_the_formula_for_a_printed_value_leaves_it_out():
    review = Review(Drill(Blueprint(load_exercise("house-prices"))).problem(1)).with_hint("equation")
    assert [step.pieces for step in review.part("equation").formulas] == [
        (r"\hat{\beta}_0",),
        (r"\hat{\beta}_1",),
    ]


def test_a_wrong_line_is_drawn_beside_the_fitted_and_true_ones(drill):
    review = Review(drill.problem(1))

    def legend(answers):
        return [text for *_, text in review.checking(answers).comparison().legend]

    assert legend(right_answers(review.posed)) == ["Your line", "True line"]
    assert legend({"b0": "1", "b1": "0.1"}) == ["Your line", "Least squares line", "True line"]
    assert legend({"b0": "1"}) == ["Least squares line", "True line"]


def test_a_skill_is_secure_after_two_problems_and_not_after_one_twice(drill):
    def after(skills, number, typed=None, hint=False):
        review = Review(drill.problem(number))
        review = review.with_hint("b1") if hint else review
        return skills.after(review.checking({"b1": typed or right_answers(review.posed)["b1"]}), ["b1"])

    once = after(Skills(), 1)
    assert [each.state("b1") for each in (once, after(once, 1), after(once, 2))] == [
        "growing",
        "growing",
        "secure",
    ]
    assert after(once, 2, "no idea") == once
    assert after(once, 2, hint=True).state("b1") == "shaky"
    assert after(after(once, 2, "99"), 2).state("b1") == "shaky"
    assert after(once, 2, "99").suggestion([drill])[1:] == ("shaky", ("slope",))


def test_skills_fit_a_cookie_and_survive_junk():
    many = Skills({f"skill_number_{at}": Standing(1, "00ff") for at in range(400)})
    assert len(many.as_text()) <= MOST_CHARACTERS
    assert Skills.from_text(many.as_text()).state("skill_number_399") == "growing"
    assert Skills.from_text("<b>|b1.9abcd|é.1").standings == {"b1": (2, "abcd")}
