"""Thirty faults that other numeric graders have had, restated for regression."""

import msgspec
import numpy as np
import pytest
from scipy import special

import grader
from grader.errors import GraderError
from grader.generate.streams import Draw, student_key, uniforms

RIGHT, WRONG = "correct", "wrong"


def test_01_the_key_comes_from_the_printed_digits(on_data):
    issued = on_data([1.04, 2.04, 2.96, 4.03], [2, 4.1, 6.1, 8], ["b1"], x_keys={"decimals": 1})
    assert issued.blueprint.data_of(issued.variants[0])[0] == (1, 2, 3, 4)
    assert issued.key["b1"] == 2


def test_02_the_key_rounds_no_mean(with_fit):
    issued = with_fit(["b0"], b0=6.5, b1=2, x=[8, 10, 13, 16])
    assert issued.key["b0"] == pytest.approx(6.5)
    assert issued.verdict_of_each("b0", "6.5", "6.4") == [RIGHT, WRONG]


def test_03_a_neighbouring_row_of_the_t_table_is_right(with_fit):
    issued = with_fit(["t_critical", "ci_b1"], n=40, b1=0, sigma2=100 * 5330)
    assert issued.verdicts(t_critical="2.021", ci_b1="0 ± 20.21") == [RIGHT, RIGHT]


def test_04_more_digits_than_asked_are_right(with_fit):
    assert with_fit(["b1"], b1=0.22033, sigma2=0.1, figures=2).verdicts(b1="0.2203") == [RIGHT]


def test_05_the_digits_asked_for_are_enough(with_fit):
    issued = with_fit(["b1"], b1=0.7171, figures=2)
    assert issued.question["b1"].figures == 2
    assert issued.verdicts(b1="0.72") == [RIGHT]


def test_06_a_tiny_key_is_judged_relatively(with_fit):
    t = -special.stdtrit(18, 5.74e-12 / 2)
    issued = with_fit(["p_b1"], n=20, b1=t / np.sqrt(665), sigma2=1, show=["file"])
    assert issued.key["p_b1"] == pytest.approx(5.74e-12)
    assert issued.verdict_of_each("p_b1", "9e-9", "0", "5.74e-12") == [WRONG, WRONG, RIGHT]


def test_06_a_tiny_key_to_two_figures(with_fit):
    t = -special.stdtrit(18, 5.74e-12 / 2)
    issued = with_fit(["p_b1"], n=20, b1=t / np.sqrt(665), sigma2=1, show=["file"], figures=2)
    assert issued.verdict_of_each("p_b1", "9e-9", "5.7e-12") == [WRONG, RIGHT]


def test_07_a_key_that_canvas_would_show_as_zero_is_not_zero(with_fit):
    issued = with_fit(["b1"], b1=0.00003, sigma2=1e-9)
    assert issued.verdict_of_each("b1", "0.00003", "0", "0.0000") == [RIGHT, WRONG, WRONG]


def test_08_a_true_zero_accepts_zero(on_data):
    issued = on_data([0.1, 0.2, 0.3], [0.7, 0.1, 0.7], ["b1", "r", "t_b1"])
    assert issued.key == {"b1": 0, "r": 0, "t_b1": 0}
    assert issued.verdicts(b1="0", r="0.000", t_b1="-0") == [RIGHT] * 3
    assert issued.verdicts(b1="0.01") == [WRONG]


@pytest.mark.parametrize("show", ["file", "sums"])
def test_09_dividing_by_n_minus_1_is_caught_at_185_points(with_fit, show):
    issued = with_fit(["sigma2"], n=185, b1=0.02, sigma2=1.9618, show=[show])
    mark = issued.marks(sigma2="1.9512")["sigma2"]
    assert (mark.verdict, mark.mistakes) == (WRONG, ("divide-by-n-1",))
    assert issued.verdicts(sigma2="1.962") == [RIGHT]


def test_10_adjusted_r2_does_not_pass_for_r2(with_fit):
    sxx = 185 * (185**2 - 1) / 12
    issued = with_fit(["r2"], n=185, b1=np.sqrt(0.7977 / 0.2023 * 183 / sxx), sigma2=1, show=["file"])
    assert issued.verdict_of_each("r2", "0.7977", "0.7966") == [RIGHT, WRONG]
    assert issued.marks(r2="0.7966")["r2"].mistakes == ("adjusted",)


def test_11_the_typographic_minus_works_in_every_box(with_fit):
    issued = with_fit(["b0", "ci_b0", "equation"], b0=-5.1, sigma2=2)
    lower, upper = (f"{end:.3g}".replace("-", "−") for end in issued.question["ci_b0"].key)
    assert issued.verdicts(b0="−5.1", ci_b0=f"({lower}, {upper})", equation="y = −5.1 + 2x") == [RIGHT] * 3


def test_12_an_invisible_character_is_ignored_and_kept(with_fit):
    mark = with_fit(["b1"], b1=0.22).marks(b1="0.22\u202c")["b1"]
    assert (mark.verdict, mark.read_as, mark.typed) == (RIGHT, "0.22", "0.22\u202c")


def test_13_commas_are_read_or_asked_about(with_fit):
    issued = with_fit(["b1"], b1=0.157)
    marks = [issued.marks(b1=text)["b1"] for text in ("0,157", "1,234.5", "1,401")]
    assert [(mark.verdict, mark.read_as) for mark in marks] == [
        (RIGHT, "0.157"),
        (WRONG, "1234.5"),
        ("unreadable", ""),
    ]


def test_14_the_key_never_settles_a_comma(with_fit):
    issued = with_fit(["b1", "b0"], b1=38, b0=5.5, sigma2=900)
    assert issued.verdicts(b1="38,000") == ["unreadable"]
    assert issued.verdicts(b1="38,000", b0="5.5") == [WRONG, RIGHT]


def test_15_a_space_may_come_before_the_exponent(with_fit):
    assert with_fit(["b1"], b1=0.0058).verdicts(b1="5.8 e-3") == [RIGHT]


def test_16_a_percent_sign_can_be_the_unit(with_fit):
    issued = with_fit([{"ask": "prediction", "at": 6.5}], y_keys={"unit": "%"})
    assert issued.verdicts(prediction="18%") == [RIGHT]


def test_17_a_bad_fraction_spoils_only_its_own_part(with_fit):
    issued = with_fit(["b1", "b0", "sigma2"])
    assert issued.verdicts(b1="3/0", b0="1e300/1e-300", sigma2="9") == ["unreadable", "unreadable", RIGHT]
    assert issued.marks(b1="3/0")["b1"].reason


@pytest.mark.parametrize(
    ("x", "y", "cause"), [([1, 2, 3], [2, 4, 6], "on a line"), ([5] * 3, [1, 2, 4], "constant")]
)
def test_18_supplied_data_with_no_spread_are_refused_by_name(on_data, x, y, cause):
    with pytest.raises(GraderError, match=cause):
        on_data(x, y, ["t_b1"])


def test_18_drawn_data_with_no_spread_are_redrawn(issue):
    data = {"n": 3, "x": {"name": "u", "range": [1, 3], "decimals": 0}, "y": {"name": "v", "decimals": 0}}
    issued = issue(200, data=data | {"beta0": 0, "beta1": 2, "sigma": 0.7}, parts=["t_b1"])
    assert all(np.isfinite(variant.questions[0].key[0]) for variant in issued.variants)


def test_19_impossible_conditions_are_named(issue):
    with pytest.raises(GraderError, match=r"r2 > 0.99.*unmet"):
        issue(data={"n": 30, "require": ["r2 > 0.99", "p_b1 > 0.5"]})


def test_20_the_random_stream_is_pinned():
    drawn = uniforms([Draw(student_key("7", "plots", "ada"))], "errors", 2)
    assert drawn.ravel().tolist() == [0.09268346031319064, 0.9907078276849649]


def test_21_a_band_is_read_from_the_record_not_derived_again(issue):
    issued = issue()
    stored = msgspec.json.decode(msgspec.json.encode(issued.variants[0]), type=type(issued.variants[0]))
    first = msgspec.structs.replace(stored.questions[0], key=(7.0,), band=((6.9, 7.1),))
    older = msgspec.structs.replace(stored, questions=(first, *stored.questions[1:]))
    assert issued.marker.mark([older], [{"b1": "7.05"}])[0][0].verdict == RIGHT


def test_22_editing_the_exercise_changes_no_mark(exercise_file, tmp_path):
    folder = grader.build(exercise_file(), out=tmp_path / "hw", students=1, seed="1").folder
    key = (folder / "instructor" / "key.csv").read_text(encoding="utf-8").splitlines()[1].split(",")
    exercise_file(data={"n": 12})
    (tmp_path / "answers.csv").write_text(f"student,{key[2]}\n{key[0]},{key[3]}\n", encoding="utf-8")
    grader.grade(folder, tmp_path / "answers.csv")
    assert ",correct," in (folder / "results" / "marks.csv").read_text(encoding="utf-8")


def test_23_the_edge_of_a_tolerance_is_inside_it(with_fit):
    issued = with_fit([{"ask": "b1", "tolerance": {"absolute": 0.1}}], b1=0.7, show=["file"])
    edges = (f"{issued.key['b1'] + side:.12g}" for side in (0.1, -0.1, 0.1000001))
    assert issued.verdict_of_each("b1", *edges) == [RIGHT, RIGHT, WRONG]


def test_24_both_roundings_of_a_half_way_key_are_right(on_data):
    issued = on_data([1, 2, 3], [2.675, 9, 8.025], ["b1"])
    assert issued.key["b1"] == 2.675
    assert issued.verdict_of_each("b1", "2.67", "2.68", "2.66") == [RIGHT, RIGHT, WRONG]


def test_25_a_relative_tolerance_works_for_a_negative_key(with_fit):
    issued = with_fit([{"ask": "b0", "tolerance": {"relative": 0.01}}], b0=-5.1)
    assert issued.verdict_of_each("b0", "-5.1", "-5.15", "-5.05", "-5.16") == [RIGHT, RIGHT, RIGHT, WRONG]


def test_26_a_lost_sign_is_wrong_and_named(with_fit):
    mark = with_fit(["b1"], b1=-0.708).marks(b1="0.708")["b1"]
    assert (mark.verdict, mark.mistakes) == (WRONG, ("sign-lost",))
    assert "sign" in mark.reason


@pytest.mark.parametrize("slope", ["0", "1e-9"])
def test_27_a_throwaway_slope_earns_nothing_later(with_fit, slope):
    marks = with_fit(["b1", "b0", {"ask": "prediction", "at": 7}]).marks(b1=slope, b0="14", prediction="14")
    assert [mark.points for mark in marks.values()] == [0, 0, 0]
    assert "no work to do" in marks["b0"].reason and "no work to do" in marks["prediction"].reason


def test_28_an_impossible_value_is_not_followed_and_says_so(with_fit):
    issued = with_fit(["sigma2", "se_b1"])
    mark = issued.marks(sigma2="-2", se_b1="0.218")["se_b1"]
    assert mark.verdict == WRONG and "sigma2 is not a possible value" in mark.reason
    assert issued.verdicts(sigma2="-2", se_b1=f"{issued.key['se_b1']:.3g}") == [WRONG, RIGHT]


def test_29_a_mark_holds_no_key_band_or_distance(issue):
    issued = issue()
    for text in ("1", "-3.5", "nonsense", f"{issued.key['sigma2'] * 0.8:.3g}"):
        for mark in issued.marks(**dict.fromkeys(issued.key, text)).values():
            numbers = [issued.key[mark.part], *issued.question[mark.part].band[0]]
            assert not any(f"{number:.3g}" in msgspec.json.encode(mark).decode() for number in numbers)


def test_30_a_students_folder_holds_no_key(homework):
    handed_out = b"".join(text for name, text in homework.files().items() if name.startswith("students/ada/"))
    assert handed_out
    for answer in homework.key("ada").values():
        assert f"{float(answer):.5g}".encode() not in handed_out
