"""Tables of typed answers and their readings. Both tables are invented and model-labelled."""

import csv
from decimal import Decimal, localcontext
from pathlib import Path

import pytest

from grader.marking.reading import Box, decimal_mark_of, read

TEST = ("Reject $H_0$", "Do not reject $H_0$")
SHAPES = ("A curved pattern", "A funnel shape", "No pattern", "One outlier")
NUMBER, PROBABILITY, INTERVAL = Box("number"), Box("probability"), Box("interval")


def rows(name):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def outcome(text, box, mark=None):
    reading = read(text, box, mark)
    return reading.read_as or reading.status


@pytest.mark.parametrize("name", ["typed_answers.csv", "more_answers.csv"])
@pytest.mark.parametrize("kind", ["number", "probability", "interval", "equation", "choice"])
def test_table(name, kind):
    checked, faults = 0, []
    for row in (row for row in rows(name) if row["kind"] == kind):
        options = SHAPES if "A to D" in row.get("why", "") else TEST
        box = Box(kind, ("weeks", "kg"), x_names=("ga",), y_names=("weight",), options=options)
        reading, expected = read(row["typed"], box), row["expected"]
        if expected.isalpha():
            agrees = reading.status == expected and bool(reading.reason) == (expected != "blank")
        else:
            values = tuple(map(Decimal, expected.lstrip("<").split(";")))
            agrees = (reading.status, reading.values, reading.bound) == ("value", values, expected[0] == "<")
        checked += 1
        if not agrees:
            faults.append((row["typed"], expected, reading))
    assert checked > 10
    assert faults == []


@pytest.mark.parametrize(
    ("text", "box", "read_as"),
    [
        ("0.220", NUMBER, "0.220"),
        ("b = 0,220", NUMBER, "0.220"),
        ("-0.00", NUMBER, "0.00"),
        ("5.7×10⁴", NUMBER, "57000"),
        ("5.74E-12", PROBABILITY, "5.74e-12"),
        ("0.000", PROBABILITY, "0.000"),
        ("71.70%", PROBABILITY, "0.7170"),
        ("p < .001", PROBABILITY, "<0.001"),
        ("(1.20, 3.40)", INTERVAL, "1.20;3.40"),
        ("y = 0.220x - 5.10", Box("equation"), "-5.10;0.220"),
        ("y = 2x + 1.5e20", Box("equation"), "1.5e+20;2"),
        ("±2.024", Box("number", plus_minus=True), "2.024"),
        ("t* = +/- 2.024", Box("number", plus_minus=True), "2.024"),
        ("1 ± 2.024", Box("number", plus_minus=True), "ambiguous"),
        ("(0.85)", Box("probability", signed=True), "ambiguous"),
        ("−.85", Box("probability", signed=True), "-0.85"),
        ("18%", Box("number", percent_is_unit=True), "18"),
        ("18 percentage points", Box("number", percent_is_unit=True), "18"),
        ("18 %²", Box("number", percent_is_unit=True), "18"),
        ("(12%, 18%)", Box("interval", percent_is_unit=True), "12;18"),
        ("(90%, 95%)", Box("interval", percent_is_unit=True), "90;95"),
        ("(1.2, 3.4) thousand dollars", Box("interval", ("$1000",)), "1.2;3.4"),
        ("(3 lb, 5 lb)", Box("interval", ("pounds",)), "3;5"),
        ("3 min 5 min", Box("interval", ("minutes",)), "3;5"),
    ],
)
def test_read_as_keeps_the_digits_and_obeys_the_box(text, box, read_as):
    assert outcome(text, box) == read_as


@pytest.mark.parametrize(
    ("unit", "dropped", "refused"),
    [
        ("°C", ["5°C", "5 ºc", "5℃", "5°", "5 degrees Celsius", r"5^\circ C"], ["5°F", "5 K"]),
        ("km/h", ["5 km/h", "5 kph", "5 kilometres per hour", "5 km h^-1"], ["5 mph", "5 m/s"]),
        ("£", ["£5", "5 pounds", "5 GBP", "5 £²"], ["5p", "$5", "£5k", "£5 million", "5 lb"]),
        ("£1000", ["£5k", "5 thousand pounds", "5 (£1000)", "5 £1000s"], ["£5", "5k", "£5m", "5 1000"]),
        ("thousands of dollars", ["$5k", "$5 thousand"], ["$5", "5 dollars"]),
        ("m", ["5m", "5 meters", "5 m²"], ["5 ms", "5 mm", "£5m", "5 million"]),
        ("mg/dL", ["5 mg/dl", "5 milligrams per decilitre"], ["5 g/dL", "5 mg/L"]),
        ("µg/m³", ["5 ug/m^3", "5 μg/m³", "5 µg/m3"], ["5 mg/m³"]),
        ("L/100 km", ["5 L/100km", "5 litres per 100 km"], ["5 L/km"]),
        ("square feet", ["5 sq ft", "5 ft²", "5 sq. ft."], ["5 m²", "5 squared"]),
        ("%", ["5 kg/%", "5% per kg"], ["5%"]),
        ("visitors", ["5 visitors", "5 visitor"], ["5 dozen visitors"]),
    ],
)
def test_only_the_exercises_units_are_dropped(unit, dropped, refused):
    box = Box("number", (unit, "kg"))
    assert {text: outcome(text, box) for text in dropped} == dict.fromkeys(dropped, "5")
    assert {text: outcome(text, box) for text in refused} == dict.fromkeys(refused, "ambiguous")


@pytest.mark.parametrize(
    ("x", "y", "text", "expected"),
    [
        ("log(dose)", "response", "response = 3 + 2 log(dose)", "3;2"),
        ("log(dose)", "response", r"\hat{y} = 3 + 2\log(dose)", "3;2"),
        ("log(dose)", "response", "y = 3 + 2 dose", "ambiguous"),
        ("log dose", "response", "y = 3 + 2 dose", "ambiguous"),
        ("size", "log(price)", "log(price) = 3 + 2 size", "3;2"),
        ("size", "log(price)", "price = 3 + 2 size", "ambiguous"),
        ("Sepal.Length", "Petal.Length", "Petal.Length = 3 + 2*Sepal.Length", "3;2"),
        ("gestational age", "birth weight", "birth weight = 3 + 2(gestational_age)", "3;2"),
        ("gestational age", "birth weight", "weight = 3 + 2 age", "3;2"),
        ("gestational age", "birth weight", "age = 3 + 2 weight", "ambiguous"),
        ("low", "high", "high = 3 + 2 low", "3;2"),
        ("weeks", "weight loss", "weight loss = 3 + 2 weeks", "3;2"),
        ("speed^2", "dist", "dist = 3 + 2 speed²", "3;2"),
        ("speed^2", "dist", "dist = 3 + 2 speed", "ambiguous"),
        ("y", "x", "x = 3 + 2y", "3;2"),
    ],
)
def test_variables_go_by_the_exercises_names(x, y, text, expected):
    assert outcome(text, Box("equation", x_names=(x,), y_names=(y,))) == expected


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        (SHAPES, "A funnel shape", "B"),
        (SHAPES, "curved pattern", "A"),
        (SHAPES, "A) funnel shape", "ambiguous"),
        (SHAPES, "pattern", "ambiguous"),
        (("Positive association", "Negative association"), "negative", "B"),
        (("Yes, it is inside the data", "No, it is extrapolation"), "no", "B"),
        ((r"$\beta_1 > 0$", r"$\beta_1 < 0$", r"$\beta_1 \neq 0$"), "β₁<0", "B"),
        ((r"$\beta_1 > 0$", r"$\beta_1 < 0$", r"$\beta_1 \neq 0$"), "beta1 != 0", "C"),
        (("-0.9", "0.9", "9"), "−0.9", "A"),
        (("r", "R"), "R", "B"),
        (("B", "A"), "A", "ambiguous"),
        (("Reject H0: the slope is not zero", "Do not reject H0: it may be zero"), "reject", "A"),
        (("long " * 100, "short"), "long " * 100, "A"),
    ],
)
def test_options_are_named_by_letter_or_text(options, text, expected):
    assert outcome(text, Box("choice", options=options)) == expected


@pytest.mark.parametrize(
    ("text", "box", "unset", "point", "comma"),
    [
        ("3,266", NUMBER, "ambiguous", "3266", "3.266"),
        ("38,000", NUMBER, "ambiguous", "38000", "38.000"),
        ("1.401", NUMBER, "1.401", "1.401", "1.401"),
        ("0,22", NUMBER, "0.22", "0.22", "0.22"),
        ("1,234.5", NUMBER, "1234.5", "1234.5", "1234.5"),
        ("(3,146; 3,386)", INTERVAL, "ambiguous", "3146;3386", "3.146;3.386"),
        ("(3,146,3,386)", INTERVAL, "ambiguous", "3146;3386", "3.146;3.386"),
        ("(0,17; 3,386)", INTERVAL, "0.17;3.386", "0.17;3.386", "0.17;3.386"),
    ],
)
def test_the_mark_settles_only_what_is_ambiguous(text, box, unset, point, comma):
    assert [outcome(text, box, mark) for mark in (None, ".", ",")] == [unset, point, comma]


@pytest.mark.parametrize(
    ("texts", "mark"),
    [
        (["0.22", "3,266"], "."),
        (["0,22", "3,266"], ","),
        (["1,234,567"], "."),
        (["0.22", "0,5"], None),
        (["3,266", "38", "", "idk"], None),
        (["1.401", "3,266"], None),
        (["1.401", "0,22"], ","),
        (["F(1,38) = 96"], None),
        (["0,22 or 0,23"], None),
    ],
)
def test_a_students_answers_show_their_mark(texts, mark):
    assert decimal_mark_of((text, NUMBER) for text in texts) == mark


def test_a_comma_between_ends_is_not_a_decimal_mark():
    assert decimal_mark_of([("(1,3)", INTERVAL)]) is None
    assert decimal_mark_of([("(1.2,3.4)", INTERVAL)]) == "."
    assert decimal_mark_of([("(1,2; 3,4)", INTERVAL)]) == ","


def test_a_probability_above_one_keeps_its_number_for_diagnosis():
    reading = read("1.968", PROBABILITY)
    assert (reading.status, reading.values, reading.read_as) == ("ambiguous", (Decimal("1.968"),), "")


def test_the_callers_decimal_context_changes_nothing():
    with localcontext(prec=2):
        assert outcome("2.345 ± 1.111", INTERVAL) == "1.234;3.456"
        assert outcome("y = 3.3 - 0.221(x - 38)", Box("equation")) == "11.698;-0.221"
        assert outcome("-71.71%", PROBABILITY) == "-0.7171"
