import numpy as np
import pytest

from grader import GraderError
from grader.regression.fits import Fits
from grader.regression.formula import parse
from grader.regression.line import LINE
from grader.regression.quantity import Term
from grader.regression.samples import Samples

X, Y = [2, 4, 5, 7, 8, 10, 11, 13], [19.1, 20.4, 15.2, 17.3, 12.9, 15.8, 11.0, 12.6]
SETTINGS = {"at": 12, "point": 2, "intercept": 20, "slope": -0.5, "x_factor": 7, "y_factor": 2, "x_offset": 3}


def evaluate(text):
    return Fits(LINE, Samples.of([(X, Y)])).evaluate(parse(text), Term("n"))[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2^3", 8),
        ("-2^2", -4),
        ("10 − n", 2),
        ("total(x) / n", 7.5),
        ("1 < n <= 8", 1),
        ("n > 8 or not df == 6", 0),
    ],
)
def test_reads_formulas_as_people_write_them(text, value):
    assert evaluate(text) == value


def test_a_huge_power_overflows_at_once():
    assert evaluate("9^9^9^9") == np.inf


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os')",
        "b1.real",
        "x[0]",
        "'a'",
        "lambda: 1",
        "b1 = 2",
        "1;2",
        "sqrt(1, 2)",
        "7 % 2",
        "1+" * 200 + "1",
        "",
    ],
)
def test_refuses_anything_else(text):
    with pytest.raises(GraderError):
        parse(text)


def test_every_route_reaches_the_key():
    fits = Fits(
        LINE, Samples.of([(X, Y)]), {name: np.array([float(value)]) for name, value in SETTINGS.items()}
    )
    compared = 0
    for name, quantity in LINE.items():
        term = LINE.term(name, zip(SETTINGS, SETTINGS, strict=True))
        for route in quantity.routes:
            if np.isfinite(key := fits.value(term)):
                assert fits.evaluate(route.formula, term) == pytest.approx(key, rel=1e-10), (name, route.text)
                compared += 1
    assert compared > 90


def test_a_data_set_gets_the_same_bits_whatever_stands_beside_it():
    rng = np.random.default_rng(1)
    pairs = [(rng.normal(size=n), rng.normal(size=n)) for n in (5, 300, 41)]
    together = Fits(LINE, Samples.of(pairs))
    for column, pair in enumerate(pairs):
        alone = Fits(LINE, Samples.of([pair]))
        assert [alone[name][0] for name in ("b0", "p_b1")] == [
            together[name][column] for name in ("b0", "p_b1")
        ]
