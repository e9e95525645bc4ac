import numpy as np
import pytest

from grader.course.report import copying
from grader.course.report.coincidence import Coincidence
from grader.course.report.copying import resemblances

SIX_PARTS = ["b1", "b0", "sigma2", "ci_b1", "t_b1", "p_b1"]


def pairs(course, answers):
    found = resemblances(course.record, course.marked(answers))
    return {(int(each.student.id), int(each.other.id)) for each in found}


@pytest.mark.slow
def test_independent_students_are_not_flagged_and_whole_copies_are(simulated_class):
    course = simulated_class(2000, parts=SIX_PARTS, mistaken=0.2)
    assert pairs(course, course.answers) == set()
    found = pairs(course, course.answers[1000:1100] + course.answers[100:])
    planted = {(row, row + 1000) for row in range(100)}
    assert found <= planted
    assert len(found) >= 95


def test_a_crowd_of_copies_is_traced_to_a_source_who_never_submitted(simulated_class):
    course = simulated_class(80, mistaken=0, blank=0, unreadable=0)
    found = pairs(course, [course.answers[79]] * 30 + course.answers[30:79])
    assert {source for _, source in found} == {79}
    assert len(found) >= 28


def test_the_same_guesses_are_not_copies(simulated_class):
    course = simulated_class(60)
    guesses = [dict.fromkeys(course.answers[0], text) for text in ("0", "1", "12.3", "1e999")]
    assert pairs(course, guesses * 2 + course.answers[8:]) == set()


@pytest.mark.parametrize("n", [None, 38])
def test_sharing_real_data_is_not_copying(simulated_class, real_data, n):
    course = simulated_class(200, data=real_data | {"n": n}, mistaken=0.4)
    assert pairs(course, course.answers) == set()


def test_the_chance_of_a_match_is_not_understated():
    random = np.random.default_rng(0)
    slope, noise = random.normal(size=(2, 4000))
    keys = np.column_stack([slope, slope + 0.3 * noise, slope**2])
    coincidence, reach = Coincidence(keys), np.full(200, 0.1)
    alone = np.array([coincidence.alone(column, keys[:200, column], reach) for column in range(3)]).T
    counted = (np.abs(keys[:200, None, :2] - keys[200:, :2]) <= 0.1).all(axis=2).mean()
    estimated = np.mean([coincidence.together([0, 1], own[:2]) for own in alone.tolist()])
    assert alone[:, :2].prod(axis=1).mean() < counted / 2
    assert counted <= estimated <= 2 * counted
    # A square adds nothing to its root, whichever is counted first.
    assert coincidence.together([0, 2], [0.01, 0.001]) == 0.001
    assert coincidence.together([0, 2], [0.001, 0.01]) == 0.001


def test_two_stray_matches_need_more_than_a_whole_copy_does(simulated_class, monkeypatch):
    course = simulated_class(300, mistaken=0, blank=0, unreadable=0)
    borrowed = [
        own | {part: source[part] for part in ("b1", "sigma2")}
        for own, source in zip(course.answers[:40], course.answers[100:], strict=False)
    ]
    results = course.marked(borrowed + course.answers[40:])

    def likeliest():
        found = resemblances(course.record, results)
        return max((each.chance for each in found if len(each.parts) == 2), default=0)

    bar = copying.LIKELIEST_FOR_TWO
    assert likeliest() <= bar
    monkeypatch.setattr(copying, "LIKELIEST_FOR_TWO", copying.LIKELIEST)
    assert likeliest() > bar
