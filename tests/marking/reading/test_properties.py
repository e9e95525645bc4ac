"""Seeded properties: spellings are built from a known value, so the reader is not its own oracle."""

import math
import random
from decimal import Decimal

import pytest

from grader.marking.reading import Box, read

BOXES = {
    kind: Box(
        kind, ("weeks", "kg"), x_names=("ga",), y_names=("weight",), options=("Reject", "Do not reject")
    )
    for kind in ("number", "probability", "interval", "equation", "choice")
}
DIGITS = ["0123456789"] * 5 + ["０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९"]
LABELS = ["", "", "b1 = ", "β̂₁=", "slope: ", "about ", "[1] ", "t(38) = ", "11/50 = ", "ŷ ≈ ", "ga\n"]
TAILS = ["", "", " kg", "kg/week", " kg²", " (3 s.f.)", ".", " ***", "\u202c"]
PIECES = [
    *"0123456789.,;:-+*/^()[]{}<>=%±$£ \n\\_'\"|~&²½·ex",
    "kg",
    " to ",
    "10^",
    "\\frac",
    "lower",
    "ga",
    "y=",
]


def draw(rng):
    return Decimal(rng.randint(-(10 ** rng.randint(1, 8)), 10 ** rng.randint(1, 8))).scaleb(
        -rng.randint(0, 5)
    )


def spell(value, mark, rng):
    """The value as a writer with this decimal mark might type it."""
    if rng.random() < 0.15:
        mantissa, power = f"{abs(value):e}".split("e")
        text = mantissa.replace(".", mark) + rng.choice(["e{}", "E{}", " × 10^{}", "*10^({})"]).format(power)
    else:
        # Grouping a whole number with points is left out: a lone point is always read as decimal.
        groups = ["", "", " ", "\u202f", "'", "," if mark == "." else "." * (value.as_tuple().exponent < 0)]
        text = f"{abs(value):,f}".translate({ord(","): rng.choice(groups), ord("."): mark})
    text = text.translate(str.maketrans("0123456789", rng.choice(DIGITS)))
    return rng.choice("-−–") * (value < 0) + text


@pytest.mark.parametrize("mark", ".,")
def test_a_number_survives_any_label_spelling_and_tail(mark):
    rng = random.Random(1)
    for _ in range(1500):
        value = draw(rng)
        text = rng.choice(LABELS) + spell(value, mark, rng) + rng.choice(TAILS)
        assert read(text, BOXES["number"], mark).values == (value,), text
        assert read(text, BOXES["number"]).values in ((value,), ()), text


@pytest.mark.parametrize("mark", ".,")
def test_an_interval_is_read_rightly_or_refused(mark):
    rng = random.Random(2)
    clear = ["({}; {})", "[{}, {}]", "{} to {}", "{} < β1 < {}", "lower = {}, upper = {}"]
    for _ in range(1500):
        ends = tuple(sorted([draw(rng), draw(rng)]))
        form = rng.choice([*clear, "({},{})", "{} {}", "{}-{}", "{} – {}"])
        text = form.format(*(spell(end, mark, rng) for end in ends))
        assert read(text, BOXES["interval"], mark).values in ([ends] if form in clear else [ends, ()]), text


@pytest.mark.parametrize("mark", ".,")
def test_a_lines_terms_come_in_any_order(mark):
    rng = random.Random(3)
    forms = ["y = {0} + {1}x", "ŷ={1}*x+{0}", "{0} + ({1}) ga", "weight = ({0}) + ga × {1}", "{1}X + {0} = Y"]
    for _ in range(1000):
        line = (draw(rng), draw(rng))
        text = rng.choice(forms).format(*(spell(value, mark, rng) for value in line))
        assert read(text, BOXES["equation"], mark).values == line, text


def test_two_answers_are_never_read_as_one():
    rng = random.Random(4)
    for _ in range(1500):
        first, second = (rng.choice(LABELS[:6]) + f"{rng.uniform(-9, 9):.2f}" for _ in range(2))
        text = first + rng.choice([" or ", ", ", "; ", " and ", " ", "\n", " to "]) + second
        assert read(text, BOXES["number"]).status != "value", text


@pytest.mark.parametrize("kind", BOXES)
def test_any_text_gives_a_well_formed_reading(kind):
    rng = random.Random(5)
    for _ in range(3000):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 9)))
        reading = read(text, BOXES[kind])
        assert bool(reading.reason) == (reading.status in ("ambiguous", "unreadable")), text
        assert all(math.isfinite(float(value)) for value in reading.values), text
        if reading.status == "value":
            assert len(reading.values) == (2 if kind in ("interval", "equation") else 1), text
        elif reading.values:
            assert kind == "probability" and reading.values[0] > 1, text


@pytest.mark.parametrize("kind", BOXES)
@pytest.mark.parametrize("text", ["9" * 10**6, "(" * 399 + "1", "1e" + "9" * 390, "1" * 61], ids=len)
def test_limits_refuse(kind, text):
    assert not read(text, BOXES[kind]).values
