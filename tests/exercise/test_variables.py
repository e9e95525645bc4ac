import pytest

from grader.exercise.schema import Variable
from grader.exercise.variables import Named, unit_of

AGE, WEIGHT = Named.of(Variable(name="age", unit="weeks")), Named.of(Variable(name="weight", unit="kg"))


@pytest.mark.parametrize(
    ("dimension", "unit"),
    [
        ((0, 0), ""),
        ((1, 1), "kg × weeks"),
        ((1, -1), "kg per week"),
        ((2, -2), "kg² per week²"),
        ((-1, 1), "weeks per kg"),
        ((0, -1), "per week"),
    ],
)
def test_a_unit_follows_from_the_powers_of_y_and_x(dimension, unit):
    assert unit_of(dimension, AGE, WEIGHT) == unit
