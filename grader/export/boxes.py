"""What the quiz exports share about the boxes in which students answer."""

from collections.abc import Sequence
from decimal import Decimal

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Ends, Question
from grader.render.solution import rounded, rounded_value

# Where a template puts a box. Authors' text is escaped, so only a template can write this.
GAP = "<gap>"
# Moodle stores no more than this.
STORED_FIGURES = 14
_GAP_NAMES = {"interval": ("lower", "upper"), "equation": ("intercept", "slope")}


def gap_names(kind: str) -> tuple[str, ...]:
    """A name for each box of a part, in the order of its key. A part's only box has no name."""
    return _GAP_NAMES.get(kind, ("",))


def with_gaps(page: str, gaps: Sequence[str], exercise: str, template: str) -> str:
    """The page with one of `gaps` in place of each `GAP`."""
    first, *rest = page.split(GAP)
    if len(rest) != len(gaps):
        raise GraderError(
            f"{exercise}: needs {len(gaps)} gaps, but the template {template} writes {len(rest)}. "
            "Write {{ gap }} once for each, in the order of the parts."
        )
    return first + "".join(gap + after for gap, after in zip(gaps, rest, strict=True))


def small_p(floor: float) -> tuple[str, str]:
    """A numeric box cannot take `<`. Gives the zero that we read as a tight enough bound, and that bound."""
    zero = Decimal(0)
    while (bound := Decimal(5).scaleb(int(zero.as_tuple().exponent) - 1)) > Decimal(repr(floor)):
        zero = zero.scaleb(-1)
    return f"{zero:f}", f"{bound:f}"


def shown_key(question: Question, place: int, solved: list[str], band: Ends) -> str:
    """The worked solution's answer, or the key with as many more figures as a tight tolerance needs."""
    for text in solved:
        if band[0] <= float(text) <= band[1]:
            return text
    longer = (rounded(question.key[place], figures) for figures in range(question.figures, STORED_FIGURES))
    return next((text for text in longer if band[0] <= float(text) <= band[1]), repr(question.key[place]))


def too_short(blueprint: Blueprint, task: Task, question: Question, place: int) -> list[float]:
    """One box's key with too few figures, wherever that is neither right nor a known mistake."""
    if not task.term or blueprint.table[task.term.name].never_rounded:
        return []
    taken = [question.band[place], *filter(None, (mistake.band[place] for mistake in question.mistakes))]
    short = {rounded_value(question.key[place], figures) for figures in range(1, question.figures)}
    return [value for value in sorted(short) if not any(low <= value <= high for low, high in taken)]


def option_share(task: Task, question: Question, position: int) -> float:
    """The share of a part's points for the option that is shown at this position, from 0."""
    if position + 1 == question.key[0]:
        return 1.0
    return task.part.credit.get(task.part.options[question.order[position]].name, 0.0)
