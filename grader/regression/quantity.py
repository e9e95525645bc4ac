"""What an entry in a table of quantities holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from math import inf
from typing import Literal, NamedTuple

from grader.regression.formula import Formula, parse
from grader.regression.rounding import Range
from grader.regression.samples import Array, Samples

Lookup = Callable[[str], Array]
Measure = Callable[[Samples, Lookup], Array]
Kind = Literal["number", "probability", "interval", "equation"]


class Weight(Enum):
    """How far to go to keep a mistake out of the band."""

    CLASSIC = "classic"  # always caught by hand, whatever it takes
    ORDINARY = "ordinary"
    NEAR = "near"  # often numerically almost right: caught where that is cheap


@dataclass(frozen=True)
class Mistake:
    name: str
    text: str
    hint: str
    weight: Weight = Weight.ORDINARY
    # The mistake can be made only where this condition holds.
    when: str | None = None
    # It is made in an earlier step, which printed output has already taken and software usually takes.
    inherited: bool = False

    @property
    def formula(self) -> Formula:
        return parse(self.text)


class Working(NamedTuple):
    """What a route's own bound may use: exact values, its inputs as a student holds them, and the rule."""

    samples: Samples
    exact: Lookup
    held: Callable[[str], Range]
    figures: int


@dataclass(frozen=True)
class Route:
    """An honest way to reach a quantity."""

    text: str
    # "hand" needs the table or the sums on the sheet; "paper" applies unless all work is in software.
    needs: Literal["hand", "paper"] | None = None
    # Works back from a later quantity, so it applies only where that one is printed or already answered.
    backward: bool = False
    # Once this input is written down, students take the step back even on the way to something else.
    in_passing: str = ""
    # A less usual route that magnifies rounding. It is covered from working, but not from reused answers.
    afresh: bool = False
    # A long way round, which nobody takes where one of these is on the sheet.
    unless_given: tuple[str, ...] = ()
    # An input that appears twice, to whose changes the result responds in one direction only.
    twice: str = ""
    # The rule on the sheet forbids rounding inside this route.
    unrounded: bool = False
    # Replaces step-by-step intervals where those would be too wide or miss a source of error.
    bound: Callable[[Working], Range] | None = None
    # For a sum over the points: the same without them. `true_` marks an exact value.
    closed_form: str | None = None

    @property
    def formula(self) -> Formula:
        return parse(self.text)


@dataclass(frozen=True, eq=False)
class Quantity:
    """One entry. The key, band, follow-through, diagnosis and worked solution all derive from it."""

    name: str
    symbol: str = ""  # LaTeX
    # The first is the one that is taught. It also gives the key, unless `stable` or `measure` does.
    routes: tuple[Route, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    # Recovers a value that is not asked from an answer that used it: the first name in the formula.
    implied: tuple[str, ...] = ()
    # An answer for that quantity says all that later routes need to know of this one.
    settled_by: str | None = None
    stable: str | None = None  # a formula for the key that loses no digits
    measure: Measure | None = None  # for what no formula can say
    uses: tuple[str, ...] = ()  # what `measure` looks up
    kind: Kind = "number"
    # An interval's centre and half-width, or an equation's intercept and slope.
    components: tuple[str, ...] = ()
    # The powers of the units of y and x.
    dimension: tuple[int, int] = (0, 0)
    domain: tuple[float, float] = (-inf, inf)
    never_rounded: bool = False
    # A formula for the term that is subtracted to find it, weighted by how often its inputs enter.
    cancelling: str | None = None
    # A formula for how far rounding may move it before the sheet's "keep it unrounded" is broken.
    rounding_limit: str | None = None
    # Zero is an ordinary value for it, and does not make later work trivial.
    may_be_zero: bool = False
    # Books give it with either sign, so the sign of an answer is ignored.
    either_sign: bool = False
    # A setting is supplied by the question, not computed.
    is_setting: bool = False
    default: float | None = None

    @property
    def definition(self) -> Formula | None:
        if self.stable:
            return parse(self.stable)
        return self.routes[0].formula if self.routes and not self.measure else None

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.definition.inputs if self.definition else self.components + self.uses


class Term(NamedTuple):
    """A quantity under a question's settings: the prediction at 41 is not the prediction at 36."""

    name: str
    # Pairs of a setting and the label under which its value is drawn. Defaults are left out.
    settings: tuple[tuple[str, str], ...] = ()


class Table(Mapping[str, Quantity]):
    """Quantities by name, each listed after the inputs of its definition."""

    def __init__(self, quantities: Iterable[Quantity]) -> None:
        self._quantities: dict[str, Quantity] = {}
        self._settings: dict[str, frozenset[str]] = {}
        for quantity in quantities:
            own = frozenset([quantity.name] if quantity.is_setting else [])
            self._settings[quantity.name] = own.union(*map(self.settings_of, quantity.inputs))
            self._quantities[quantity.name] = quantity
        self.position = {name: place for place, name in enumerate(self._quantities)}

    def __getitem__(self, name: str) -> Quantity:
        return self._quantities[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._quantities)

    def __len__(self) -> int:
        return len(self._quantities)

    def settings_of(self, name: str) -> frozenset[str]:
        return self._settings[name]

    def term(self, name: str, settings: Iterable[tuple[str, str]] = ()) -> Term:
        """`name` under those of `settings` that affect it."""
        relevant = self._settings[name]
        return Term(name, tuple(sorted(pair for pair in settings if pair[0] in relevant)) if relevant else ())

    def inputs_of(self, formula: Formula, owner: Term) -> list[Term]:
        return [self.term(name, owner.settings) for name in formula.inputs]

    def components_of(self, term: Term) -> list[Term]:
        """The numbers that make up an answer: the term itself, unless it is an interval or equation."""
        return [self.term(name, term.settings) for name in self[term.name].components] or [term]
