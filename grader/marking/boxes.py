"""What the reader may know about each answer box."""

from dataclasses import replace

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Question
from grader.marking.reading import Box


def box_for(blueprint: Blueprint, task: Task) -> Box:
    """The box of a part; a choice's options are added by `with_options`."""
    if not task.term:
        return Box("choice")
    quantity, x, y = blueprint.table[task.term.name], task.x, task.y
    # Only the units that this answer can be in: `3.2 weeks` is no birth weight.
    variables = [each for each, power in zip((y, x), quantity.dimension, strict=True) if power]
    if task.kind == "equation" or (task.part.formula and not task.unit):
        variables = [y, x]
    units = [task.part.unit, *(unit for each in variables for unit in (each.unit, each.one_unit))]
    return Box(
        quantity.kind,
        units=tuple(dict.fromkeys(filter(None, units))),
        percent_is_unit=task.unit.startswith("%") or (quantity.dimension[0] == 1 and y.unit == "%"),
        x_names=(x.modelled_name, x.modelled, *(("log(x)", "ln(x)", f"ln({x.name})") if x.logged else ())),
        y_names=(y.modelled_name, y.modelled, *(("log(y)", "ln(y)", f"ln({y.name})") if y.logged else ())),
        plus_minus=quantity.either_sign,
        signed=quantity.domain[0] < 0,
    )


def with_options(box: Box, question: Question) -> Box:
    return replace(box, options=question.options) if question.options else box
