"""The key as it is printed: each answer with the range to accept, in few digits."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

from msgspec import structs

from grader.course.documents import Documents
from grader.course.record import Enrolled
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variables import plain
from grader.exercise.variant import Ends, Question
from grader.marking.bands import accepted, facet_values, within
from grader.render.html import points_text, with_minus
from grader.render.solution import as_typed, rounded

# A float needs no more than this to be written exactly.
ALL_FIGURES = 17
_FACET_NAMES = {"equation": ("intercept ", "slope "), "interval": ("lower ", "upper ", "centre ", "± ")}


def key_content(documents: Documents, students: Sequence[Enrolled], pages_before: int) -> dict[str, Any]:
    """What `key.typ` is given."""
    record = documents.record

    def variants(enrolled: Enrolled) -> Iterator[tuple[str, list[list[str]]]]:
        for blueprint, variant in zip(documents.blueprints, enrolled.variants, strict=True):
            asked = zip(blueprint.tasks, variant.questions, strict=True)
            yield variant.code, [printed_answer(blueprint, *pair) for pair in asked]

    return {
        "paper": record.paper,
        "title": record.title,
        "pages_before": pages_before,
        "exercises": [
            {
                "title": exercise.title,
                "parts": [
                    {"label": documents.labels[exercise.name, part.id], "points": points_text(part.points)}
                    for part in exercise.parts
                ],
            }
            for exercise in record.exercises
        ],
        "students": [
            {"id": each.student.id, "name": each.student.name, "variants": list(variants(each))}
            for each in students
        ],
    }


def printed_answer(blueprint: Blueprint, task: Task, question: Question) -> list[str]:
    """The answer, and then a line for each range that it must be in."""
    if not task.term:
        return [as_typed(blueprint, task, question)]
    band, figures = accepted(task.part, question), question.figures
    # An instructor's tolerance can be so tight that the answer rounded as asked is outside it.
    while figures < ALL_FIGURES and not within(
        facet_values(task.kind, [float(rounded(value, figures)) for value in question.key]), band
    ):
        figures += 1
    answer = as_typed(blueprint, task, structs.replace(question, figures=figures))
    names = _FACET_NAMES.get(task.kind, ("",))
    ranges = [name + " to ".join(inward(ends, figures + 1)) for name, ends in zip(names, band, strict=False)]
    if task.is_p_value and question.band[0][0] < (floor := blueprint.exercise.p_floor):
        ranges.append(f"or < {plain(floor)}")
    lines = [answer] if ranges == [answer] else [answer, *ranges]
    return [with_minus(line.replace(" - ", " − ")) for line in lines]


def inward(ends: Ends, figures: int) -> tuple[str, ...]:
    """The least and greatest numbers of so many figures in a range, or of more if there are not two.

    So an answer of up to `figures` figures is in the printed range just when it is in the true one.
    """
    low, high = (Decimal(repr(end)) for end in ends)
    if low == high:
        return (_written(low),)
    while (least := Context(figures, ROUND_CEILING).plus(low)) >= (
        greatest := Context(figures, ROUND_FLOOR).plus(high)
    ):
        figures += 1
    # Both ends to the same decimal place, where they are alike in size.
    place = min(end.normalize().as_tuple().exponent for end in (least, greatest))
    return _written(least, int(place)), _written(greatest, int(place))


def _written(number: Decimal, place: int = 0) -> str:
    number = number.normalize() + 0
    if number and not -6 < number.adjusted() < 12:
        return f"{number.normalize():e}"
    own = int(number.as_tuple().exponent)
    return f"{number:.{max(-own, -place if own - place < 4 else 0, 0)}f}"
