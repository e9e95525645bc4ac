"""Which honest routes are open to a student, given what the sheet shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.regression.quantity import Route, Table, Term


@dataclass(frozen=True)
class Given:
    """What a student starts from."""

    exact: frozenset[str] = frozenset()
    printed: frozenset[str] = frozenset()  # rounded, and only for default settings
    blank: frozenset[str] = frozenset()  # left out of the output on the sheet, though software may print it
    software: bool = False  # can compute anything
    hand: bool = False
    paper: bool = False


@dataclass(frozen=True, eq=False)
class Derivation:
    """Every way to a term at some point in the work, each with the derivations of its inputs."""

    term: Term
    steps: "Steps"


Steps = tuple[tuple[Route, tuple[Derivation, ...]], ...]

# Two steps back from printed values are allowed before any part is answered; then only forward routes.
_FORWARD_ONLY = -2


class RouteMap:
    """The routes to each term, arranged so that following them never leads in a circle.

    `forward` routes feed on each other. A `backward` route starts from what is printed or was
    answered earlier, so each step back leads to an earlier part. `taught` is the one that a solution shows.
    """

    def __init__(self, table: Table, given: Given, asked: Sequence[Term], also: Sequence[Term] = ()) -> None:
        self.table, self.given, self.asked = table, given, list(asked)
        self._terms = sorted(
            self._closure([*asked, *also]), key=lambda term: (table.position[term.name], term)
        )
        self.taught: dict[Term, Route] = {}
        self.known = {term for term in self._terms if self.is_given(term) or given.software}
        self._derive()
        self.forward: dict[Term, list[Route]] = {term: [] for term in self._terms}
        for term, route in self.taught.items():
            self.forward[term].append(route)
        for term, route in self._open_routes(backward=False):
            sources = self.inputs(route, term)
            # With only output to go on, a printed value is checked against its neighbours or not at all.
            is_worked = given.hand or given.software or not self.is_printed(term)
            is_open = (is_worked or all(map(self.is_given, sources))) and not self._leads_to(sources, term)
            if is_open and route not in self.forward[term]:
                self.forward[term].append(route)
        self.backward: dict[Term, list[Route]] = {term: [] for term in self._terms}
        # The other forward routes are still open from what has been written down.
        for term, route in (*self._open_routes(backward=True), *self._open_routes(backward=False)):
            if route not in self.forward[term] and self._can_work_back(route, term, self._first_place(term)):
                self.backward[term].append(route)
        self._derived: dict[tuple[Term, int, frozenset[Term]], Derivation] = {}
        self._distinct: dict[tuple[object, ...], Derivation] = {}

    def derivation(
        self, term: Term, answered: int | None = None, sought: frozenset[Term] = frozenset()
    ) -> Derivation:
        """How a student who has given this many of the `asked` values, or all, can have found a term,
        without working back from the values that are `sought` from it."""
        answered = min(len(self.asked) if answered is None else answered, self._first_place(term))
        if (term, answered, sought) not in self._derived:
            steps: Steps = ()
            for route in self.forward.get(term, ()):
                inputs = self.inputs(route, term)
                if not route.backward:
                    steps += ((route, tuple(self.derivation(each, answered, sought) for each in inputs)),)
                elif sought.isdisjoint(inputs):
                    steps += ((route, self._starting_points(inputs, term, answered, answered, sought)),)
            for route in self.backward.get(term, ()) if answered > _FORWARD_ONLY else ():
                inputs = self.inputs(route, term)
                if self._can_work_back(route, term, answered) and sought.isdisjoint(inputs):
                    places = [place for place in map(self._first_place, inputs) if place < answered]
                    before = max(places, default=min(answered, 0) - 1)
                    steps += ((route, self._starting_points(inputs, term, answered, before, sought)),)
            # Most terms are reached in the same ways all through the work, and are then evaluated once.
            found = self._distinct.setdefault((term, steps), Derivation(term, steps))
            self._derived[term, answered, sought] = found
        return self._derived[term, answered, sought]

    def _starting_points(
        self, sources: list[Term], term: Term, answered: int, before: int, sought: frozenset[Term]
    ) -> tuple[Derivation, ...]:
        """The inputs of a step back: printed values as printed, and the rest as found `before`."""
        # An error that goes round a circle, as from RSS to Syy and back, cancels. Intervals would add it up.
        if sum(not self.table[source.name].never_rounded for source in sources) > 1:
            sought |= {term}
        return tuple(
            self._distinct.setdefault((source, ()), Derivation(source, ()))
            if self.is_printed(source) and self._first_place(source) >= answered
            else self.derivation(source, before, sought)
            for source in sources
        )

    def inputs(self, route: Route, term: Term) -> list[Term]:
        return self.table.inputs_of(route.formula, term)

    def is_printed(self, term: Term) -> bool:
        return term.name in self.given.printed and not term.settings

    def is_given(self, term: Term) -> bool:
        return self.table[term.name].is_setting or term.name in self.given.exact or self.is_printed(term)

    def upstream(self, terms: Iterable[Term]) -> set[Term]:
        """These terms and all that their forward routes use."""
        found, waiting = set(), list(terms)
        while waiting:
            if (term := waiting.pop()) not in found:
                found.add(term)
                waiting += [source for route in self.forward[term] for source in self.inputs(route, term)]
        return found

    def used_for(self, terms: Iterable[Term], answered: int) -> set[Term]:
        """These terms and all that any route to them uses, after this many answers."""
        found, waiting = set(), [self.derivation(term, answered) for term in terms]
        while waiting:
            if (derivation := waiting.pop()) not in found:
                found.add(derivation)
                waiting += [source for _, sources in derivation.steps for source in sources]
        return {derivation.term for derivation in found}

    def _leads_to(self, sources: Iterable[Term], term: Term) -> bool:
        return term in self.upstream(sources)

    def _closure(self, terms: Iterable[Term]) -> set[Term]:
        found, waiting = set(), list(terms)
        while waiting:
            if (term := waiting.pop()) not in found:
                found.add(term)
                quantity = self.table[term.name]
                for way in quantity.routes:
                    waiting += self.inputs(way, term)
                for mistake in quantity.mistakes:
                    waiting += self.table.inputs_of(mistake.formula, term)
        return found

    def _applies(self, route: Route, term: Term) -> bool:
        inputs = self.inputs(route, term)
        if not self.known.issuperset(inputs) or any(self.is_given(Term(name)) for name in route.unless_given):
            return False
        # Whatever the sheet shows, a student may combine answers that they have already given.
        answered = [source in self.asked for source in inputs if not self.table[source.name].is_setting]
        if route.needs == "hand":
            return self.given.hand or all(answered)
        return route.needs is None or self.given.paper or any(answered)

    def _open_routes(self, *, backward: bool) -> list[tuple[Term, Route]]:
        return [
            (term, route)
            for term in self._terms
            for route in self.table[term.name].routes
            if route.backward == backward and self._applies(route, term)
        ]

    def _derive(self) -> None:
        """Find a way to each term: forward as far as that goes, then one step back, and so on."""
        while True:
            before = len(self.known)
            for term in self._terms:
                routes = (route for route in self.table[term.name].routes if not route.backward)
                self._learn([(term, route) for route in routes if self._applies(route, term)])
            if len(self.known) == before:
                self._learn(self._open_routes(backward=True))
            if len(self.known) == before:
                return

    def _learn(self, ways: Iterable[tuple[Term, Route]]) -> None:
        for term, route in ways:
            if term not in self.known:
                self.known.add(term)
                self.taught[term] = route

    def _can_work_back(self, route: Route, term: Term, answered: int) -> bool:
        inputs = self.inputs(route, term)
        earlier = {source for source in inputs if source in self.asked[: max(answered, 0)]}
        written = earlier | set(filter(self.is_printed, inputs))
        rounded = {source for source in inputs if not self.table[source.name].never_rounded}
        is_read_off = self.is_printed(term) and term.name not in self.given.blank
        if route.in_passing:
            return any(source.name == route.in_passing for source in written) and not is_read_off
        if is_read_off and not route.backward:
            return rounded <= written
        # Squaring σ̂ is natural anywhere, but nobody rebuilds a printed number from several others.
        if is_read_off and len(inputs) > 1:
            return len(rounded) <= 1 and bool(earlier)
        # Where every way is backward, as with R's output alone, one is as natural as another.
        if not route.backward or (term in self.taught and self.taught[term].backward):
            return not self._leads_to(rounded - written, term)
        return bool(written) and rounded <= written and (len(rounded) <= 1 or term in self.asked)

    def _first_place(self, term: Term) -> int:
        return self.asked.index(term) if term in self.asked else len(self.asked)
