import numpy as np
import pytest

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.candidates import Candidates
from grader.generate.errors import HELD_ATTEMPTS, STRETCHED_ATTEMPTS
from grader.generate.steadying import steadied
from grader.generate.streams import Draw
from grader.generate.variants import Generator
from grader.regression.fits import Fits
from grader.regression.line import LINE
from grader.regression.line.sums import Sums
from grader.regression.rounding import to_figures
from grader.regression.samples import Samples

KEYS = [number.to_bytes(2) for number in range(400)]
DIVISORS = {"divide-by-n", "divide-by-n-1"}
LISTED = {"n": None, "x": {"name": "u", "values": [5, 10, 15, 20, 25, 30, 35, 40]}}


@pytest.fixture
def with_r2(exercise_file):
    """An exercise whose typical R² is this."""

    def write(r2, data=(), **keys):
        line = {"beta1": [1.6, 1.8], "sigma": round(1.7 * 11.5 * (1 / r2 - 1) ** 0.5, 1)}
        return Blueprint(load_exercise(exercise_file(data=line | dict(data), **keys)))

    return write


@pytest.mark.parametrize(
    ("r2", "data"),
    [(0.93, {"n": 6}), (0.95, {"n": 10}), (0.95, {"n": 15}), (0.95, {"n": [8, 13]}), (0.9, LISTED)],
)
def test_a_good_fit_by_hand_keeps_the_rule_with_few_redraws(with_r2, r2, data):
    generator = Generator(with_r2(r2, data))
    search = generator.search(KEYS)
    assert set(generator.plan.figures.values()) == {3}
    assert len(search.set_aside()) <= 0.05 * len(KEYS)
    assert sum(found.draw.nudge > 0 for found in search.best.values()) > 0.1 * len(KEYS)


@pytest.mark.parametrize(("r2", "figures"), [(0.94, 3), (0.975, None), (0.995, 4)])
@pytest.mark.parametrize("data", [{"n": 12}, LISTED])
def test_no_rounding_carries_a_wrong_divisor_into_the_band(with_r2, data, r2, figures):
    variants = Generator(with_r2(r2, data)).variants("seed", list(map(str, range(100))))
    for question in (variant.questions[2] for variant in variants):
        ((low, _),) = question.band
        wrong = [mistake for mistake in question.mistakes if mistake.name in DIVISORS]
        assert len(wrong) == 2 and all(mistake.detectable for mistake in wrong)
        assert question.key[0] * (len(variants[0].x) - 2) / (len(variants[0].x) - 1) < low
        assert figures is None or (question.figures == 3) == (figures == 3)


def test_the_closest_fits_are_given_a_little_more_scatter(with_r2):
    blueprint = with_r2(0.94, LISTED)
    best = Generator(blueprint).search(KEYS).best
    draws = [best[key].draw for key in KEYS]
    first, issued = (Candidates(blueprint, each).fits for each in (list(map(Draw, KEYS)), draws))
    stretched = np.array([HELD_ATTEMPTS <= draw.attempt < STRETCHED_ATTEMPTS for draw in draws])
    assert 0.02 < stretched.mean() < 0.15
    assert (issued["rss"] > first["rss"])[stretched].all()
    assert issued["rss"].mean() == pytest.approx(first["rss"].mean(), rel=0.035)


@pytest.mark.parametrize(("parts", "keeps_rule"), [(["sigma2", "f"], True), (["rss", "f"], False)])
def test_a_divisor_that_an_earlier_part_catches_does_not_change_the_rule(with_r2, parts, keeps_rule):
    figures = Generator(with_r2(0.02, {"n": 15}, parts=parts)).plan.figures
    assert (figures["f"] == 3) == keeps_rule


@pytest.mark.parametrize("decimals", [0, 1, 3])
def test_a_nudge_keeps_the_parameters_and_nearly_the_fit(with_r2, decimals):
    blueprint = with_r2(0.95, {"y": {"name": "v", "decimals": decimals}})
    first, nudged = (Candidates(blueprint, [Draw(key, 0, nudge) for key in KEYS]) for nudge in (0, 1))
    assert (first.drawn.parameters == nudged.drawn.parameters).all()
    assert (first.drawn.printed.y != nudged.drawn.printed.y).any(axis=0).mean() > 0.95
    assert (np.diff(nudged.drawn.printed.x, axis=0) >= 0).all()
    assert np.std((nudged.fits["b1"] - first.fits["b1"]) / first.fits["se_b1"]) < 0.2
    assert nudged.fits["rss"].mean() == pytest.approx(first.fits["rss"].mean(), rel=0.015)


def test_nudged_data_do_not_depend_on_the_rest_of_the_class(with_r2):
    generator, ids = Generator(with_r2(0.95, {"n": [7, 13]})), list(map(str, range(60)))
    assert generator.variants("seed", ids[::-7]) == generator.variants("seed", ids)[::-7]


@pytest.mark.parametrize("moves_x", [True, False])
def test_steadying_keeps_the_means_and_makes_rounding_harmless(with_r2, moves_x):
    blueprint = with_r2(0.98, {"n": [8, 12], "y": {"name": "v", "decimals": 2}})
    drawn, chosen = Candidates(blueprint, list(map(Draw, KEYS))), np.arange(len(KEYS)) % 2 == 0
    before, samples = drawn.fits, drawn.fits.samples
    after = Fits(LINE, steadied(blueprint, samples, chosen, moves_x=moves_x))
    x, (low, high) = after.samples.x, blueprint.exercise.data.x.range
    assert (after.samples.y == samples.y)[:, ~chosen].all() and (x == samples.x)[:, ~chosen].all()
    assert (x != samples.x).any() == moves_x
    assert (np.diff(x, axis=0) >= 0).all() and low <= x.min() and x.max() <= high
    for mean in ("xbar", "ybar"):
        assert after[mean] == pytest.approx(before[mean], rel=1e-12)
    assert np.abs(after["rss"] / before["rss"] - 1).max() <= 0.0501
    assert (np.abs(after["b1"] - before["b1"]) <= 0.3001 * before["se_b1"]).all()
    was, now = (np.abs(to_figures(fits["b1"], 3) - fits["b1"])[chosen].mean() for fits in (before, after))
    assert now < was / 4


def test_the_sums_after_a_move_are_those_of_the_moved_points():
    x, y = np.array([1.0, 2, 2, 5, 9]), np.array([3.0, 4, 7, 8, 15])
    moved = Sums.of(Samples.of([(x, y)])).after_moves(x[:, None], y[:, None], 0.5)
    for pair, (up, down) in enumerate(np.ndindex(5, 5)):
        (slope, _), (rss,), *_ = np.polyfit(x, y + 0.5 * (np.eye(5)[up] - np.eye(5)[down]), 1, full=True)
        assert (moved.slope[pair, 0], moved.rss[pair, 0]) == pytest.approx((slope, rss))


def test_steadied_data_still_accept_the_variance_from_r_or_from_the_two_variances(with_r2):
    def kept(value, figures=4):
        return float(f"{value:.{figures}g}")

    for variant in Generator(with_r2(0.97)).variants("seed", list(map(str, range(200)))):
        n, ((low, high),) = len(variant.x), variant.questions[2].band
        (sxx, sxy), (_, syy) = (map(kept, row) for row in np.cov(variant.x, variant.y) * (n - 1))
        r = kept(sxy / kept(kept(sxx * syy) ** 0.5))
        by_variances = (n - 1) * (kept(syy / (n - 1)) - kept(sxy / sxx) ** 2 * kept(sxx / (n - 1)))
        assert all(low <= kept(rss / (n - 2), 3) <= high for rss in (syy * (1 - kept(r * r)), by_variances))


def test_trying_again_does_not_favour_coarse_data_that_round_to_more_scatter(exercise_file):
    data = {"n": 5, "x": {"name": "u", "range": [1, 9], "decimals": 0, "spacing": "even"}, "sigma": [1.5, 2]}
    data |= {"y": {"name": "v", "decimals": 0}, "beta1": [2, 3]}
    blueprint = Blueprint(load_exercise(exercise_file(data=data, parts=["b1", "b0", "sigma2", "r2"])))
    search = Generator(blueprint).search([number.to_bytes(2) for number in range(1500)])
    first, issued = np.array(
        [(found.scatter, search.best[key].scatter) for key, found in search.first.items()]
    ).T
    assert issued.mean() == pytest.approx(first.mean(), rel=0.025)


def test_a_nudge_moves_x_too_unless_it_is_listed(with_r2):
    def moves_x(data):
        first, nudged = (
            Candidates(with_r2(0.9, data), [Draw(key, 0, nudge) for key in KEYS]) for nudge in (0, 1)
        )
        return (first.drawn.printed.x != nudged.drawn.printed.x).any(axis=0).mean()

    assert moves_x({}) > 0.5 and moves_x(LISTED) == 0


def test_an_interval_alone_keeps_the_rule_and_nudges_catch_a_wrong_divisor_in_it(with_r2):
    generator = Generator(with_r2(0.85, {"n": 12}, parts=["b1", "ci_b1"]))
    intervals = [variant.questions[1] for variant in generator.variants("seed", list(map(str, range(200))))]
    assert {question.figures for question in intervals} == {3}
    assert (
        np.mean([each.detectable for q in intervals for each in q.mistakes if each.name in DIVISORS]) > 0.98
    )


def test_a_mistake_that_is_nearly_right_is_worth_few_redraws(with_r2):
    generator = Generator(with_r2(0.99, {"n": 6}, parts=["b1", "b0"]))
    assert len(generator.search(KEYS).set_aside()) <= 0.05 * len(KEYS)


def test_once_the_rule_is_given_up_redraws_are_few_and_a_p_value_gains_figures_too(with_r2):
    generator = Generator(with_r2(0.995, {"n": 15}, parts=["b1", "sigma2", "p_b1"]))
    assert min(generator.plan.figures.values()) > 3
    assert len(generator.search(KEYS).set_aside()) <= 0.05 * len(KEYS)


def test_a_formula_that_often_equals_the_right_one_is_named_undetectable_and_not_redrawn(exercise_file):
    # Around x̄ = 1, leaving x̄ unsquared changes next to nothing.
    data = {"n": 14, "x": {"name": "u", "range": [0, 2], "decimals": 1}, "beta1": 0.1, "sigma": 1}
    generator = Generator(Blueprint(load_exercise(exercise_file(data=data, parts=["se_b0"]))))
    variants = generator.variants("seed", list(map(str, range(400))))
    passing = {
        each.name for variant in variants for each in variant.questions[0].mistakes if not each.detectable
    }
    assert "mean-not-squared" in passing and not passing & DIVISORS
    assert len(generator.search(KEYS).set_aside()) <= 0.05 * len(KEYS)


def test_a_rare_coincidence_that_no_nudge_cures_is_redrawn(with_r2):
    generator = Generator(
        with_r2(0.8, {"x": {"name": "u", "range": [-120, 120]}, "beta0": 500}, parts=["b0"])
    )
    variants = generator.variants("seed", list(map(str, range(400))))
    mistakes = [each for variant in variants for each in variant.questions[0].mistakes]
    assert all(each.detectable for each in mistakes if each.name == "mean-as-intercept")
    assert 0 < len(generator.search(KEYS).set_aside()) <= 0.05 * len(KEYS)


def test_fixed_data_ask_for_more_figures_where_honest_rounding_gives_a_wrong_divisor(exercise_file, tmp_path):
    x, y = np.arange(1, 7), np.array([14, 24, 30, 47, 58, 67])
    (sxx, sxy), (_, syy) = np.cov(x, y) * 5
    honest, mistaken = (syy - round(sxy / sxx, 1) * sxy) / 4, (syy - sxy**2 / sxx) / 5
    assert f"{honest:.3g}" == f"{mistaken:.3g}"
    (tmp_path / "six.csv").write_text("u,crop\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    data = dict.fromkeys(("n", "beta0", "beta1", "sigma")) | {"file": "six.csv", "x": {"name": "u"}}
    blueprint = Blueprint(load_exercise(exercise_file(data=data, parts=["b1", "sigma2"])))
    slope, variance = Generator(blueprint).variants("seed", ["a"])[0].questions
    assert slope.figures == variance.figures == 4 and mistaken < variance.band[0][0]
