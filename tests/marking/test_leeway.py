import numpy as np
import pytest

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.candidates import Candidates
from grader.generate.streams import Draw
from grader.generate.variants import Generator


def kept(value, figures=4):
    return float(f"{value:.{figures}g}")


@pytest.fixture
def with_sigma(exercise_file):
    def write(sigma, **keys):
        data = {"n": 8, "beta0": [3, 9], "beta1": [1, 2], "sigma": sigma}
        return Blueprint(load_exercise(exercise_file(data=data, **{"parts": ["b0", "sigma2"]} | keys)))

    return write


def test_other_groupings_of_the_work_are_accepted(with_sigma):
    for variant in Generator(with_sigma(8)).variants("seed", list(map(str, range(300)))):
        n, (xbar, ybar) = len(variant.x), np.mean([variant.x, variant.y], axis=1)
        (vx, covariance), (_, vy) = np.cov(variant.x, variant.y)
        sx, sy, r = kept(vx**0.5), kept(vy**0.5), kept(covariance / (vx * vy) ** 0.5)
        for slope in (kept(r * sy / sx), kept(kept(n * (n - 1) * covariance) / kept(n * (n - 1) * vx))):
            answers = (ybar - kept(slope * xbar), (n - 1) * (kept(vy) - slope * kept(covariance)) / (n - 2))
            for answer, question in zip(answers, variant.questions, strict=True):
                assert question.band[0][0] <= kept(answer, 3) <= question.band[0][1]


@pytest.mark.parametrize("parts", [["b1", "sigma2"], ["equation", "ci_b1"]])
def test_leeway_only_widens_and_stops_short_of_every_mistake(with_sigma, parts):
    blueprint = with_sigma(2, parts=parts)
    bands = Candidates(blueprint, [Draw(number.to_bytes(2), 0, 1) for number in range(400)]).bands
    for task in blueprint.tasks:
        listed, issued = bands.of(task, 3), bands.issued(task, 3)
        for (low, high), (lower, higher) in zip(listed.band, issued.band, strict=True):
            assert (lower <= low).all() and (high <= higher).all()
        assert (listed.passing(issued.band) == listed.passing(listed.band)).all()
    assert (issued.width > listed.width).mean() > 0.5


def test_a_wrong_divisor_stays_outside_the_leeway_of_a_close_fit(with_sigma):
    for variant in Generator(with_sigma(2)).variants("seed", list(map(str, range(300)))):
        (sxx, sxy), (_, syy) = (map(kept, row) for row in 7 * np.cov(variant.x, variant.y))
        for rss in (syy - kept(kept(sxy / sxx) * sxy), syy - kept(kept(sxy / sxx) ** 2 * sxx)):
            assert kept(rss / 7, variant.questions[1].figures) < variant.questions[1].band[0][0]


def test_software_gets_no_leeway(with_sigma):
    blueprint = with_sigma(2, show=["file"])
    bands = Candidates(blueprint, [Draw(number.to_bytes(2)) for number in range(50)]).bands
    for task in blueprint.tasks:
        assert np.array_equal(bands.issued(task, 3).band, bands.of(task, 3).band)
