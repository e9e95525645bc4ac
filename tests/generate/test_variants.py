from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from grader import GraderError
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.generate.candidates import Candidates
from grader.generate.streams import Draw, code, student_key, uniforms
from grader.generate.variants import Generator


def generate(source, students, seed="seed"):
    ids = list(map(str, range(students))) if isinstance(students, int) else students
    return Generator(Blueprint(load_exercise(source))).variants(seed, ids)


def test_the_random_stream_is_pinned():
    key = student_key("seed", "plots", "ada")
    assert code(key) == "VW3UNUAH"
    assert uniforms([Draw(key)], "x", 2)[:, 0].tolist() == [0.4124832786511482, 0.4515962845391511]


def test_a_known_student_gets_known_data(exercise_file):
    (variant,) = generate(exercise_file(), ["ada"])
    assert variant.x == (7, 7, 12, 15, 20, 22, 22, 23, 28, 33)
    assert variant.y == (28.8, 19.8, 43.0, 31.4, 39.6, 42.3, 34.8, 36.7, 41.1, 57.1)


def test_data_depend_on_seed_exercise_and_id_alone(exercise_file):
    path = exercise_file(
        data={"n": [8, 14]}, parts=["b1", "sigma2", "residual", {"ask": "ci_mean", "at": [10, 40]}]
    )
    ids = [f"s{number}" for number in range(120)]
    whole_class = generate(path, ids)
    assert generate(path, ids[::-3]) == whole_class[::-3]
    assert generate(path, ids[7:8]) == whole_class[7:8]
    assert {len(variant.x) for variant in whole_class} == set(range(8, 15))
    assert generate(path, ids[:1], seed="other")[0].y != whole_class[0].y


def test_wording_points_and_tolerances_leave_the_data_alone(exercise_file):
    before = generate(exercise_file(), 40)
    parts = [
        {"ask": "b1", "points": 5, "tolerance": {"relative": 0.2}},
        "b0",
        "sigma2",
        {"ask": "prediction", "at": 30},
    ]
    after = generate(exercise_file(story="{{ company }} in {{ city }}", parts=parts), 40)
    assert [(each.x, each.y) for each in after] == [(each.x, each.y) for each in before]


def test_the_key_is_solved_from_the_data_as_printed(exercise_file):
    for variant in generate(exercise_file(), 50):
        assert all(value == round(value) for value in variant.x)
        assert all(value == round(value, 1) for value in variant.y)
        assert variant.questions[0].key[0] == pytest.approx(
            stats.linregress(variant.x, variant.y).slope, rel=1e-11
        )


@pytest.mark.parametrize("n", [5, 7, 12, 15])
def test_by_hand_means_are_exact_in_four_figures(exercise_file, n):
    for variant in generate(exercise_file(data={"n": n}), 100):
        for column in (variant.x, variant.y):
            mean = sum(Decimal(repr(value)) for value in column) / n
            assert len(mean.normalize().as_tuple().digits) <= 4
        assert variant.exact_means


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"n": 5},
        {"sigma": 2.5},  # many redraws, to keep a wrong divisor out of the band
        {"sigma": 1, "beta1": 0.1, "y": {"name": "crop", "decimals": 0}},  # rounding as coarse as the errors
        {"y": {"name": "crop", "decimals": 1, "min": 25}},  # a limit that cuts into the errors
    ],
)
def test_redraws_do_not_bend_the_truth(exercise_file, data):
    variants = generate(exercise_file(data=data), 2000)
    x, y = np.array([each.x for each in variants]), np.array([each.y for each in variants])
    beta1, sigma = np.array([(each.truth.beta1, each.truth.sigma) for each in variants]).T
    x, y, df = x - x.mean(1, keepdims=True), y - y.mean(1, keepdims=True), x.shape[1] - 2
    slope = (x * y).sum(1) / (x * x).sum(1)
    variance = ((y - slope[:, None] * x) ** 2).sum(1) / df
    covered = abs(slope - beta1) <= stats.t.ppf(0.975, df) * np.sqrt(variance / (x * x).sum(1))
    assert 0.93 <= covered.mean() <= 0.97
    assert (variance / sigma**2).mean() == pytest.approx(1, abs=0.07)


def test_errors_are_independent_and_normal(exercise_file):
    blueprint = Blueprint(
        load_exercise(exercise_file(data={"beta0": 3, "beta1": 1, "sigma": 50}, show=["file"]))
    )
    drawn = Candidates(
        blueprint, [Draw(student_key("", "", str(number))) for number in range(3000)]
    ).drawn.printed
    errors = (drawn.y - 3 - drawn.x) / 50
    assert stats.kstest(errors.ravel(), "norm").pvalue > 0.01
    assert np.abs(np.cov(errors) - np.eye(10)).max() < 0.1


@pytest.mark.parametrize(
    ("data", "condition"),
    [
        ({"y": {"name": "crop", "min": 500}}, r"y\.min, 500"),
        ({"n": 30, "require": ["r2 > 0.99", "p_b1 > 0.5"]}, "r2 > 0.99"),
        ({"sigma": 1e-9, "beta0": 1, "beta1": 2}, "exactly on a line"),
    ],
)
def test_an_impossible_exercise_is_refused_with_its_condition(exercise_file, data, condition):
    with pytest.raises(GraderError, match=condition):
        generate(exercise_file(data=data, show=["file"]), 3)


def test_real_data_are_given_whole_or_sampled(exercise_file, tmp_path):
    rows = [(float(number), number * 7 % 11 + number / 2) for number in range(40)]
    (tmp_path / "real.csv").write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in rows))
    real = {
        "file": "real.csv",
        "x": {"name": "a"},
        "y": {"name": "b"},
        "beta0": None,
        "beta1": None,
        "sigma": None,
    }
    first, second = generate(exercise_file(data=real | {"n": None}), 2)
    assert first.questions[0].key == second.questions[0].key
    assert first.questions[0].key[0] == pytest.approx(stats.linregress(*zip(*rows, strict=True)).slope)
    samples = [
        set(zip(each.x, each.y, strict=True)) for each in generate(exercise_file(data=real | {"n": 12}), 200)
    ]
    assert all(len(sample) == 12 for sample in samples)
    assert set().union(*samples) == set(rows)
    assert len(set(map(frozenset, samples))) == 200


def test_a_range_of_two_values_is_not_made_constant_for_the_sake_of_its_mean(exercise_file):
    path = exercise_file(data={"n": 3, "x": {"name": "rain", "range": [1, 2], "decimals": 0}})
    assert all(set(variant.x) == {1, 2} for variant in generate(path, 20))


def test_very_small_values_get_enough_decimals(exercise_file):
    data = {"x": {"name": "c", "range": [1e-12, 9e-12]}, "y": {"name": "q"}, "beta0": 1e-12, "sigma": 5e-13}
    (variant,) = generate(exercise_file(data=data, parts=["b1", "sigma2"]), 1)
    assert len(set(variant.x)) > 3 and len(set(variant.y)) > 3


@pytest.mark.parametrize("command", [("build", "--students", 2, "--out", "hw"), ("preview",), ("check",)])
def test_giving_up_names_the_file_line_and_key(exercise_file, run, command):
    path = exercise_file(data={"y": {"name": "crop", "min": 500}})
    line = path.read_text(encoding="utf-8").splitlines().index("    min: 500") + 1
    result = run(*command, path)
    assert result.exit_code == 2
    assert f"{path}, line {line}: data.y.min: gave up" in result.stderr


def test_a_refusal_names_the_cause_and_not_its_consequences(exercise_file):
    with pytest.raises(GraderError, match="x takes at least two values") as refusal:
        generate(
            exercise_file(data={"x": {"name": "rain", "range": [1.1, 1.2], "decimals": 0}}, show="file"), 1
        )
    assert str(refusal.value).count("unmet") == 1


def test_real_data_on_a_line_are_not_blamed_on_sigma(exercise_file, tmp_path):
    (tmp_path / "exact.csv").write_text("rain,crop\n1,2\n2,4\n3,6\n", encoding="utf-8")
    data = dict.fromkeys(("n", "beta0", "beta1", "sigma")) | {"file": "exact.csv", "x": {"name": "rain"}}
    with pytest.raises(GraderError, match="use data with some scatter"):
        generate(exercise_file(data=data), 1)
