"""The rules that an exercise's data and parts must meet, beyond the shape of its file."""

import re
from collections.abc import Callable

from grader.errors import GraderError, did_you_mean
from grader.exercise.blueprint import SETTING_KEYS, own_quantity, settings_used
from grader.exercise.document import Key
from grader.exercise.schema import MAX_DECIMALS, MAX_PARTS, Exercise, Part, ends
from grader.regression.formula import LOGIC, SUMS, Call, Node, parse
from grader.regression.line import LINE
from grader.regression.quantity import Table

# Makes the error for a path of keys, a problem, and a line within a block of text.
Blame = Callable[[tuple[Key, ...], str, int], GraderError]
# Makes the error for a problem and the keys that lead to it.
Refuse = Callable[..., GraderError]
LEAST_N_FOR_A_FAULT = 20
LEAST_DISTINCT_X_FOR_A_FAULT = 4
_STATING_KEYS = tuple(dict.fromkeys(SETTING_KEYS.values()))


def check_data(exercise: Exercise, blame: Blame) -> None:
    data = exercise.data

    def refuse(problem: str, *path: Key) -> GraderError:
        return blame(("data", *path), problem, 0)

    if data.x.name.casefold() == data.y.name.casefold():
        raise refuse("x and y have the same name. Give each its own.", "y", "name")
    for axis, variable in (("x", data.x), ("y", data.y)):
        if variable.min is not None and variable.max is not None and variable.min >= variable.max:
            raise refuse("must be below max.", axis, "min")
    for place, text in enumerate(data.require):
        _check_formula(text, LINE, refuse, "require", place, condition=True)
        if needed := [
            name
            for each in parse(text).inputs
            for name in LINE.settings_of(each)
            if LINE[name].default is None
        ]:
            raise refuse(f"uses `{needed[0]}`, which only a part can state. Remove it.", "require", place)
    if exercise.rows:
        for key in ("beta0", "beta1", "sigma", "fault", "curve"):
            if getattr(data, key) not in (None, ()):
                raise refuse("is for generated data. Remove it, or remove `file`.", key)
        if data.x.range or data.x.values:
            raise refuse("with `file`, x comes from the file. Remove its range or values.", "x")
        if data.n and ends(data.n)[1] > len(exercise.rows[0]):
            raise refuse(f"the file has only {len(exercise.rows[0])} complete rows. Ask for fewer.", "n")
        return
    for key, example in (("beta0", "5"), ("beta1", "[0.1, 0.3]"), ("sigma", "0.5")):
        if getattr(data, key) is None:
            raise refuse(f"is missing. Add `{key}: {example}`, or give real data with `file:`.", key)
    if bool(data.x.range) == bool(data.x.values):
        raise refuse("needs either `range: [low, high]` or `values: [...]`.", "x")
    if data.x.values and data.n not in (None, len(data.x.values)):
        raise refuse(f"x lists {len(data.x.values)} values. Remove `n`.", "n")
    if data.x.values and len(data.x.values) < 3:
        raise refuse("list at least 3 values.", "x", "values")
    if data.n is None and not data.x.values:
        raise refuse("is missing. Add `n: 10`.", "n")
    xs = data.x.range or data.x.values
    if min(xs) == max(xs):
        raise refuse("x would be constant. Widen it.", "x", "range" if data.x.range else "values")
    if data.x.transform and min(xs) <= 0:
        raise refuse("a logarithm needs every x to be above 0.", "x", "transform")
    if (
        data.x.transform
        and data.x.range
        and round(min(xs), MAX_DECIMALS if data.x.decimals is None else data.x.decimals) <= 0
    ):
        raise refuse(
            "the smallest x would print as 0, which has no logarithm. Add decimals.", "x", "decimals"
        )
    if data.curve and "curved" not in data.fault:
        raise refuse("goes with `fault: curved`. Add that, or remove this.", "curve")
    if data.fault and data.x.values and len(set(xs)) < LEAST_DISTINCT_X_FOR_A_FAULT:
        problem = f"a fault is plain only with {LEAST_DISTINCT_X_FOR_A_FAULT} or more different values of x."
        raise refuse(f"{problem} List more.", "fault")
    if data.fault and ends(data.n or len(xs))[0] < LEAST_N_FOR_A_FAULT:
        raise refuse(f"a fault is plain only with n of at least {LEAST_N_FOR_A_FAULT}. Raise `n`.", "fault")
    if "leverage" in data.fault and data.x.values:
        raise refuse("leverage moves one x, so it needs `range`, not `values`.", "fault")


def check_parts(exercise: Exercise, blame: Blame) -> None:
    """Check each part on its own; `blame` takes places in the expanded list of parts."""
    table, seen = LINE, set[str]()
    for place, part in enumerate(exercise.parts):

        def refuse(problem: str, *path: Key, place: int = place) -> GraderError:
            return blame(("parts", place, *path), problem, 0)

        if place >= MAX_PARTS:
            raise refuse(f"an exercise can have {MAX_PARTS} parts. Split it in two.")
        if not (part.ask or part.formula or part.options):
            raise refuse("needs `ask:` (such as b1), `formula:` or `options:`.")
        if bool(part.formula) + bool(part.options) + (part.ask in LINE) > 1:
            raise refuse("can have only one of `ask`, `formula` and `options`.")
        if not (part.formula or part.options or part.ask in LINE):
            raise refuse(
                f"parts/{part.ask}.yaml is not named after a quantity. Give it `formula` or `options`.", "ask"
            )
        for key in ("id", "question"):
            if not getattr(part, key):
                raise refuse(f"is missing. A part of your own needs `{key}:`.", key)
        if part.id.casefold() in seen | {"student"}:
            raise refuse(
                f"the id '{part.id}' is taken. Give this part another, such as `id: {part.id}_2`.", "id"
            )
        seen.add(part.id.casefold())
        if part.formula:
            if part.id in LINE:
                raise refuse(f"'{part.id}' is a built-in quantity. Choose another id.", "id")
            _check_formula(part.formula, table, refuse, "formula")
            table = Table([*table.values(), own_quantity(part)])
            for at, mistake in enumerate(part.mistakes):
                _check_formula(mistake.formula, table, refuse, "mistakes", at)
                if unset := [name for name in parse(mistake.formula).inputs if not is_set(name, part, table)]:
                    raise refuse(f"{unset[0]} needs a value that this part does not state.", "mistakes", at)
        elif part.mistakes or part.unit:
            raise refuse("goes with `formula`. Remove it.", "mistakes" if part.mistakes else "unit")
        if part.options:
            _check_choice(part, table, refuse)
        elif part.clear or part.needs:
            raise refuse("goes with `options`. Remove it.", "clear" if part.clear else "needs")
        if part.tolerance and (part.tolerance.absolute is None) == (part.tolerance.relative is None):
            raise refuse("needs one of `absolute` and `relative`, such as {absolute: 0.01}.", "tolerance")
        _check_settings(exercise, part, table, refuse)


def is_set(name: str, part: Part, table: Table) -> bool:
    """Whether a quantity is one number, given the settings of this part."""
    unset = table.settings_of(name) - settings_used(part, table)
    return not table[name].components and all(table[each].default is not None for each in unset)


def _check_choice(part: Part, table: Table, refuse: Refuse) -> None:
    if len(part.options) < 2:
        raise refuse("a choice needs at least two options.", "options")
    for at, option in enumerate(part.options):
        if isinstance(option.right, str):
            _check_formula(option.right, table, refuse, "options", at, condition=True)
    if part.clear:
        _check_formula(part.clear, table, refuse, "clear", condition=True)
    rights = [option.right for option in part.options if option.right]
    if not rights or (True in rights and len(rights) > 1):
        raise refuse("exactly one option must be right. Use `right: true` once, or conditions.", "options")
    if part.tolerance:
        raise refuse("a choice has no tolerance. Remove it.", "tolerance")


def keys_taken(part: Part, table: Table) -> list[str]:
    """The keys that can state something about what this part asks."""
    used = {SETTING_KEYS.get(name) for name in settings_used(part, table)}
    names = [part.ask, *(name for option in part.options for name in re.findall(r"\w+", str(option.right)))]
    # A t statistic is the same for every alternative, but is often asked with its p-value's settings.
    has_sides = part.ask.startswith("t_") or any(
        {f"{name}_greater", f"{name}_less"} <= LINE.keys() for name in names
    )
    return [key for key in _STATING_KEYS if key in used] + ["alternative"] * has_sides


def _check_settings(exercise: Exercise, part: Part, table: Table, refuse: Refuse) -> None:
    used = set(keys_taken(part, table))
    for key in _STATING_KEYS:
        if getattr(part, key) is not None and key not in used:
            meant = {"level": "alpha", "alpha": "level"}.get(key)
            advice = f"Use `{meant}`." if meant and meant in used else "Remove it."
            raise refuse(f"has no effect on {part.ask or part.id}. {advice}", key)
    if "at" in used and part.at is None:
        raise refuse(f"{part.ask or part.id} needs a value of x. Add `at: 40` or `at: [35, 40]`.", "at")
    if used & {"x_unit", "y_unit"} and not (part.x_unit or part.y_unit):
        raise refuse("needs `x_unit` or `y_unit`, such as `y_unit: {name: g, factor: 1000}`.")
    data = exercise.data
    if (part.x_unit and data.x.transform) or (part.y_unit and data.y.transform):
        raise refuse("a logged variable cannot be given new units. Remove them, or the transform.")
    if part.ask == "back_transformed" and not data.y.transform:
        raise refuse("back_transformed needs `transform: log` on y. Ask for `prediction`.", "ask")
    if part.at is not None and data.x.transform and ends(part.at)[0] <= 0:
        raise refuse("x is logged, so this must be above 0.", "at")
    if part.level is not None and part.level < 0.5:
        raise refuse(f"this is the confidence level. Did you mean {1 - part.level:g}?", "level")
    if part.alpha is not None and part.alpha > 0.5:
        raise refuse(f"this is the significance level. Did you mean {1 - part.alpha:g}?", "alpha")
    for key, new, old in (("x_unit", part.x_unit, data.x), ("y_unit", part.y_unit, data.y)):
        if new and (new.name == old.unit or (new.factor, new.offset) == (1, 0)):
            raise refuse("needs a new name, and a factor or an offset, such as {name: g, factor: 1000}.", key)
    least_n = ends(data.n or len(exercise.rows[0] if exercise.rows else data.x.values))[0]
    if (part.point or 0) > least_n:
        raise refuse(f"the data can have as few as {least_n:g} rows. Choose one of those.", "point")
    if part.alternative != "two-sided" and "alternative" not in used:
        raise refuse(f"has no effect on {part.ask or part.id}. Remove it.", "alternative")


def _check_formula(text: str, table: Table, refuse: Refuse, *path: Key, condition: bool = False) -> None:
    try:
        formula = parse(text)
    except GraderError as error:
        raise refuse(str(error), *path) from error
    for name in formula.inputs:
        if name not in table:
            raise refuse(f"'{name}' is not a quantity. {did_you_mean(name, table)}", *path)
        if table[name].components:
            raise refuse(f"'{name}' is two numbers. Use {' and '.join(table[name].components)}.", *path)
    if _has_loose_column(formula.tree):
        raise refuse("x and y are whole columns. Use them inside total( ) or mean( ), or use `at`.", *path)
    if condition and not (formula.is_condition or str(formula.tree).startswith("shows_")):
        raise refuse(f"'{text}' is not a condition. Write one such as b1 > 0.", *path)
    if not condition and (formula.operations & set(LOGIC) or "shows_" in text):
        raise refuse("a formula cannot compare. For that, write a choice with `options`.", *path)


def _has_loose_column(node: Node) -> bool:
    if isinstance(node, Call):
        return node.operation not in SUMS and any(map(_has_loose_column, node.operands))
    return node in ("x", "y")
