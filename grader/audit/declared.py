"""What the textbook lacks is worked by its declared routes and mistakes, in the students' own arithmetic."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from grader.audit.pencil import bare, total
from grader.audit.slips import Slip
from grader.audit.textbook import Function, Way
from grader.exercise.blueprint import Blueprint
from grader.exercise.variant import Variant
from grader.regression.fits import Fits
from grader.regression.formula import Call, Node, parse
from grader.regression.quantity import Mistake, Quantity, Route, Table
from grader.regression.samples import Array

_OPERATIONS: dict[str, Function] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne, "negate": operator.neg},
    **{"and": np.logical_and, "or": np.logical_or, "not": np.logical_not},
    **{"sqrt": np.sqrt, "abs": np.abs, "sign": np.sign, "log": np.log, "exp": np.exp, "total": total},
    "mean": lambda column: total(column) / np.isfinite(bare(column)).sum(axis=0),
    "t_above": lambda t, df: special.stdtr(df, -t),
    "t_below": lambda t, df: special.stdtr(df, t),
    "f_above": lambda f, df: special.fdtrc(1, df, f),
    "z_above": lambda z: special.ndtr(-z),
    "t_quantile": lambda below, df: special.stdtrit(df, below),
    "z_quantile": special.ndtri,
}


def way_of(text: str, *, first: str = "", when: str | None = None) -> Way:
    """A formula or a condition, with one input put `first`. It gives NaN unless `when` holds."""
    formula, condition = parse(text), parse(when or "1")
    inputs = tuple(dict.fromkeys(filter(None, (first, *formula.inputs, *condition.inputs))))

    def compute(*values: Any) -> Any:
        def value_of(node: Node) -> Any:
            if isinstance(node, Call):
                return _OPERATIONS[node.operation](*map(value_of, node.operands))
            return values[inputs.index(node)] if isinstance(node, str) else np.float64(node)

        return np.where(value_of(condition.tree), bare(value_of(formula.tree)), np.nan)

    return Way(compute, inputs)


def ways_to(quantity: Quantity, blueprint: Blueprint, variants: Sequence[Variant]) -> list[Way]:
    """Its definition, which only a machine follows, and then each route that anyone would take."""
    formula, shown = quantity.definition, blueprint.given.exact | blueprint.given.printed
    definition = way_of(formula.text) if formula else _measured(quantity.name, blueprint, variants)
    routes = (route for route in quantity.routes if shown.isdisjoint(route.unless_given))
    return [replace(definition, needs="software"), *(_way_by(route, blueprint.table) for route in routes)]


def slip_of(mistake: Mistake) -> Slip:
    way = way_of(mistake.text, when=mistake.when)
    return Slip(mistake.name, replace(way, needs="hand" if mistake.inherited else None))


def _way_by(route: Route, table: Table) -> Way:
    # A step back starts from the value that is found last.
    latest = max(
        route.formula.inputs,
        key=lambda name: (not table[name].never_rounded, table.position[name]),
        default="",
    )
    return replace(
        way_of(route.text, first=(route.in_passing or latest) if route.backward else ""),
        needs=route.needs,
        backward=route.backward,
        in_passing=bool(route.in_passing),
        afresh=route.afresh,
        unrounded=route.unrounded,
    )


def _measured(name: str, blueprint: Blueprint, variants: Sequence[Variant]) -> Way:
    """With no formula to follow, the value is the table's. Students still round it."""
    table = blueprint.table
    settings = tuple(sorted(table.settings_of(name)))

    def compute(*values: Array) -> Array:
        fits = Fits(table, blueprint.fits(variants).samples, dict(zip(settings, values, strict=True)))
        return fits.value(table.term(name, zip(settings, settings, strict=True)))

    return Way(compute, settings)
