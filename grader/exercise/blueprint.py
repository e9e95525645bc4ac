"""An exercise made ready for use: what each part asks, in terms of the table of quantities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from grader.exercise.schema import Exercise, Part, Span
from grader.exercise.templates import Templates
from grader.exercise.variables import Named, unit_of
from grader.exercise.variant import Variant
from grader.regression.fits import Fits
from grader.regression.formula import Formula, parse
from grader.regression.line import LINE
from grader.regression.line.data import RAW_SUMS
from grader.regression.line.sums import DIFFERENCES, Sums
from grader.regression.quantity import Mistake, Quantity, Route, Table, Term
from grader.regression.r_printout import ANOVA_SHOWS, SUMMARY_SHOWS, hidden_with
from grader.regression.route_map import Derivation, Given, RouteMap
from grader.regression.samples import Array, Samples

# The key of a part that states each setting.
SETTING_KEYS = {
    **{name: name for name in ("at", "level", "alpha", "against", "point")},
    **dict.fromkeys(("intercept", "slope"), "line"),
    **{f"{axis}_{name}": f"{axis}_unit" for axis in "xy" for name in ("factor", "offset")},
}
# Arrays of this many points stay fast, and keep memory flat however large the class.
BATCH_POINTS = 100_000
BATCH_VARIANTS = 2_000


@dataclass(frozen=True, eq=False)
class Task:
    """One part, resolved. `term` is None for a choice."""

    part: Part
    term: Term | None
    # What each setting is drawn from; None leaves it to the generator.
    spans: dict[str, Span | None]
    # Parts whose settings have the same label share the drawn value.
    labels: tuple[tuple[str, str], ...]
    kind: str
    x: Named
    y: Named
    unit: str

    @property
    def id(self) -> str:
        return self.part.id

    @property
    def is_p_value(self) -> bool:
        return self.kind == "probability" and self.part.ask.startswith("p_")


def sided(name: str, part: Part) -> str:
    """The one-sided form of a quantity, where the part's alternative calls for it."""
    return f"{name}_{part.alternative}" if f"{name}_{part.alternative}" in LINE else name


def conditions_of(part: Part) -> list[Formula]:
    texts = [option.right for option in part.options] + [part.clear]
    return [parse(text) for text in texts if text and isinstance(text, str)]


def own_quantity(part: Part) -> Quantity:
    mistakes = tuple(Mistake(mistake.name, mistake.formula, mistake.hint) for mistake in part.mistakes)
    symbol = r"\mathrm{" + part.id.replace("_", r"\ ").replace("-", r"\ ") + "}"
    return Quantity(part.id, symbol, (Route(part.formula),), mistakes, may_be_zero=True)


def settings_used(part: Part, table: Table) -> frozenset[str]:
    if part.options:
        names = [name for condition in conditions_of(part) for name in condition.inputs]
    else:
        names = [part.id if part.formula else part.ask]
    used = frozenset().union(*(table.settings_of(sided(name, part)) for name in names))
    # Wording states the whole change of units, even the part of it that leaves this answer alone.
    units = {name for name, key in SETTING_KEYS.items() if key.endswith("_unit")}
    return used | units if used & units else used


class Blueprint:
    """Everything that follows from an exercise alone, worked out once."""

    def __init__(self, exercise: Exercise, templates: Templates | None = None) -> None:
        self.exercise = exercise
        self.templates = templates or Templates()
        self.x, self.y = Named.of(exercise.data.x), Named.of(exercise.data.y)
        self.table = Table([*LINE.values(), *(own_quantity(part) for part in exercise.parts if part.formula)])
        repeats: Counter[tuple[str, str]] = Counter()
        self.tasks = [self._task(part, repeats) for part in exercise.parts]

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def numeric_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.term]

    def shows(self, *ways: str) -> bool:
        return any(way in self.exercise.show for way in ways)

    @property
    def by_hand(self) -> bool:
        return self.shows("table", "sums")

    @property
    def shares_data(self) -> bool:
        """Whether every student gets the same data: all the rows of a file."""
        return bool(self.exercise.rows) and self.exercise.data.n is None

    @property
    def is_fixed(self) -> bool:
        """Whether there is nothing to draw, so that every student has the same answers."""
        return self.shares_data and all(
            isinstance(span, float) for task in self.tasks for span in task.spans.values()
        )

    @property
    def output_cells(self) -> frozenset[str]:
        """The quantities in the R output on the sheet, blank or not."""
        outputs = {"r-output": SUMMARY_SHOWS, "anova": ANOVA_SHOWS}
        return frozenset().union(*(cells for way, cells in outputs.items() if self.shows(way)))

    @property
    def hidden(self) -> frozenset[str]:
        return hidden_with(self.exercise.blank)

    def _task(self, part: Part, repeats: Counter[tuple[str, str]]) -> Task:
        spans, labels = {}, []
        for name in sorted(settings_used(part, self.table)):
            spans[name] = span = self._span(part, name)
            if span is not None and span == self.table[name].default:
                continue
            label = f"{name}={span}"
            if not isinstance(span, float):
                # A prediction and its interval share a drawn x; two predictions each draw their own.
                repeats[part.ask or part.id, label] += 1
                label += f"#{repeats[part.ask or part.id, label]}"
            labels.append((name, label))
        x, y = Named.of(self.exercise.data.x, part.x_unit), Named.of(self.exercise.data.y, part.y_unit)
        if part.options:
            return Task(part, None, spans, tuple(labels), "choice", x, y, "")
        quantity = self.table[part.id if part.formula else sided(part.ask, part)]
        original_y = replace(y, logged=False) if quantity.name == "back_transformed" else y
        unit = part.unit or unit_of(quantity.dimension, x, original_y)
        return Task(
            part, self.table.term(quantity.name, labels), spans, tuple(labels), quantity.kind, x, y, unit
        )

    def _span(self, part: Part, name: str) -> Span | None:
        stated = getattr(part, SETTING_KEYS[name]) if name in SETTING_KEYS else None
        if isinstance(stated, Struct):
            stated = getattr(stated, name.split("_")[-1])
        if stated is None:
            return self.table[name].default
        return stated if isinstance(stated, tuple) else float(stated)

    def term(self, task: Task, name: str) -> Term:
        """What a name means in this part's conditions and wording."""
        return self.table.term(sided(name, task.part), task.labels)

    def needed_by(self, task: Task) -> list[Term]:
        """The numbers that a student must find to answer this part."""
        if task.term:
            return self.table.components_of(task.term)
        rights = [parse(option.right) for option in task.part.options if isinstance(option.right, str)]
        return list(dict.fromkeys(self.term(task, name) for right in rights for name in right.inputs))

    def mistakes_of(self, task: Task) -> list[tuple[Term, Mistake]]:
        """Each known mistake with the term that it spoils. In an interval, that is the half-width."""
        terms = self.needed_by(task) if task.term else []
        spoiled = terms[1:] if task.kind == "interval" else terms
        known = ((term, mistake) for term in spoiled for mistake in self.table[term.name].mistakes)
        return [
            (term, mistake) for term, mistake in known if self.works_out(term.name) or not mistake.inherited
        ]

    def works_out(self, name: str) -> bool:
        """Whether a student may have taken every step to a quantity, and not started from printed output."""
        return self.shows("table", "sums", "file") or name in self.hidden

    @cached_property
    def reported(self) -> list[Term]:
        """What students write down as answers, in order, and may reuse in that rounded form."""
        return [term for task in self.tasks if task.term for term in self.needed_by(task)]

    @cached_property
    def given(self) -> Given:
        exact = {"x_point", "y_point", "xmin", "xmax"}
        exact |= {"x", "y", "ymin", "ymax", "n"} if self.shows("table", "file") else set()
        exact |= {"n", *RAW_SUMS} if self.shows("sums") else set()
        exact |= {"n"} if "df" in self.hidden else set()
        return Given(
            exact=frozenset(exact),
            printed=(self.output_cells - self.hidden)
            | (SUMMARY_SHOWS if self.shows("file") else frozenset()),
            blank=self.hidden,
            software=self.shows("file"),
            hand=self.by_hand,
            paper=self.shows("table", "sums", "r-output", "anova"),
        )

    def _route_map(self, given: Given) -> RouteMap:
        chosen = [term for task in self.tasks if not task.term for term in self.needed_by(task)]
        return RouteMap(self.table, given, self.reported, chosen)

    @cached_property
    def routes(self) -> RouteMap:
        """The routes that the band must cover."""
        return self._route_map(self.given)

    @cached_property
    def written_routes(self) -> RouteMap:
        """Every route that the data allow, for solutions and follow-through, even if software is expected."""
        if not self.given.software:
            return self.routes
        return self._route_map(Given(self.given.exact, hand=True, paper=True))

    def reports(self, name: str) -> bool:
        return Term(name) in self.reported

    @cached_property
    def differences(self) -> list[Derivation]:
        """The differences of sums of squares that work by hand goes through, as found from the sums."""
        from_sums = self._route_map(Given(frozenset(("n", *Sums._fields)), hand=True, paper=True))
        last_use = {
            term: place
            for place, answer in enumerate(self.reported if self.by_hand else ())
            for term in self.routes.used_for([answer], place)
            if term.name in DIFFERENCES
        }
        return [from_sums.derivation(term, place) for term, place in last_use.items()]

    def data_of(self, variant: Variant) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The data as printed."""
        return (variant.x, variant.y) if variant.x or not self.exercise.rows else self.exercise.rows

    def modelled(self, printed: Samples) -> Samples:
        """The numbers that the line is fitted to."""
        with np.errstate(all="ignore"):
            x, y = (
                np.log(values) if axis.logged else values
                for axis, values in ((self.x, printed.x), (self.y, printed.y))
            )
        return Samples(x, y, printed.n)

    def modelled_setting(self, name: str, stated: Array) -> Array:
        return np.log(stated) if name == "at" and self.x.logged else stated

    def fits(self, variants: Sequence[Variant]) -> Fits:
        """Exact values for issued variants."""
        drawn = {
            label: self.modelled_setting(
                name, np.array([each.questions[place].settings[name] for each in variants])
            )
            for place, task in enumerate(self.tasks)
            for name, label in task.labels
        }
        return Fits(self.table, self.modelled(Samples.of([self.data_of(each) for each in variants])), drawn)

    @property
    def largest_n(self) -> int:
        data = self.exercise.data
        if data.n is not None:
            return data.n[1] if isinstance(data.n, tuple) else data.n
        return len(self.exercise.rows[0] if self.exercise.rows else data.x.values)

    @property
    def batch_size(self) -> int:
        return max(1, min(BATCH_VARIANTS, BATCH_POINTS // self.largest_n))

    def batches(self, count: int) -> list[slice]:
        return [slice(start, start + self.batch_size) for start in range(0, count, self.batch_size)]
