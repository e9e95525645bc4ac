"""What a batch of simulated students are given, and the true values worked out from it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from grader.audit import declared
from grader.audit.pencil import bare
from grader.audit.slips import SLIPS, Slip
from grader.audit.textbook import DEFAULTS, FACTS, LIMITS, PAIRS, SETTINGS, TRUE, WAYS, Way
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Variant
from grader.regression.r_printout import ANOVA_SHOWS, SUMMARY_SHOWS, anova_digits, summary_digits
from grader.regression.samples import Array

# Each stated value that is not the default, with the bytes of its array.
Settings = tuple[tuple[str, bytes], ...]
# The number 1 as written on paper: a formula multiplies by it where its first step may be rounded.
ON_PAPER = "on_paper"
COLUMNS = ("x", "y")


class Key(NamedTuple):
    """A quantity under the settings that affect it."""

    name: str
    settings: Settings = ()


class Sheets:
    def __init__(self, blueprint: Blueprint, variants: Sequence[Variant]) -> None:
        self.blueprint, self.variants = blueprint, variants
        self.exact_means = np.array([variant.exact_means for variant in variants])
        self.ways, self.slips, self.limits, self.facts = dict(WAYS), dict(SLIPS), dict(LIMITS), set(FACTS)
        for name, quantity in blueprint.table.items():
            if not (name in WAYS or name in COLUMNS or quantity.is_setting or quantity.components):
                self.ways[name] = declared.ways_to(quantity, blueprint, variants)
                self.slips[name] = list(map(declared.slip_of, quantity.mistakes))
                self.limits[name] = quantity.domain
                self.facts |= {name} if quantity.never_rounded else set()
        self._settings_used: dict[str, frozenset[str]] = {}
        self._true = {Key(name): column for name, column in zip(COLUMNS, self._columns(), strict=True)}
        self._true[Key(ON_PAPER)] = np.ones(len(variants))
        self._stated = {task: self._settings_of(place) for place, task in enumerate(blueprint.tasks)}

    def _columns(self) -> list[Array]:
        data = [self.blueprint.data_of(variant) for variant in self.variants]
        columns = np.full((2, max(len(x) for x, _ in data), len(data)), np.nan)
        for student, pair in enumerate(data):
            columns[:, : len(pair[0]), student] = pair
        axes = (self.blueprint.x, self.blueprint.y)
        return [np.log(column) if axis.logged else column for axis, column in zip(axes, columns, strict=True)]

    def _settings_of(self, place: int) -> Settings:
        questions = [variant.questions[place] for variant in self.variants]
        stated = {
            name: np.array([each.settings[name] for each in questions]) for name in questions[0].settings
        }
        if "at" in stated and self.blueprint.x.logged:
            stated["at"] = np.log(stated["at"])
        changed = (name for name in sorted(stated) if (stated[name] != DEFAULTS.get(name)).any())
        return tuple((name, stated[name].tobytes()) for name in changed)

    def is_judged_by_eye(self, name: str) -> bool:
        """Whether it rests on a measure that has no formula, such as the curvature of a plot."""
        quantity = self.blueprint.table[name]
        is_declared = name in self.ways and name not in WAYS
        return is_declared and (not quantity.routes or any(map(self.is_judged_by_eye, quantity.inputs)))

    def key(self, name: str, settings: Settings) -> Key:
        used = self._uses(name.removeprefix(TRUE))
        return Key(name, tuple(pair for pair in settings if pair[0] in used))

    def _uses(self, name: str) -> frozenset[str]:
        if name not in self._settings_used:
            inputs = self.ways[name][0].inputs if name in self.ways else ()
            self._settings_used[name] = frozenset({name} & SETTINGS).union(*map(self._uses, inputs))
        return self._settings_used[name]

    def key_in(self, task: Task, name: str) -> Key:
        """What a name means in this part."""
        one_sided = f"{name}_{task.part.alternative}"
        return self.key(one_sided if one_sided in self.ways else name, self._stated[task])

    def asked_by(self, task: Task) -> list[Key]:
        """The numbers that make up a part's answer; none for a choice."""
        if not task.term:
            return []
        name = task.part.id if task.part.formula else task.part.ask
        names = PAIRS.get(name) or self.blueprint.table[name].components or (name,)
        return [self.key_in(task, each) for each in names]

    def slips_in(self, task: Task) -> list[tuple[Key, Slip]]:
        """Each mistake that can be made in a part, with the number that it spoils."""
        spoiled = self.asked_by(task)[task.kind == "interval" :]
        known = ((key, slip) for key in spoiled for slip in self.slips.get(key.name, ()))
        return [
            (key, slip) for key, slip in known if self.blueprint.works_out(key.name) or not slip.way.needs
        ]

    def apply(self, way: Way, settings: Settings, lookup: Callable[[Key], Any]) -> Array:
        with np.errstate(all="ignore"):
            result = bare(way.compute(*(lookup(self.key(name, settings)) for name in way.inputs)))
        return np.broadcast_to(result, len(self.variants)).astype(float)

    def true(self, key: Key) -> Array:
        key = Key(key.name.removeprefix(TRUE), key.settings)
        if key not in self._true:
            if key.name not in SETTINGS:
                self._true[key] = self.apply(self.ways[key.name][0], key.settings, self.true)
            elif key.settings:
                self._true[key] = np.frombuffer(key.settings[0][1])
            else:
                self._true[key] = np.full(len(self.variants), DEFAULTS.get(key.name, np.nan))
        return self._true[key]

    @cached_property
    def printed(self) -> dict[str, list[Array]]:
        """The digits that R shows for each quantity, on the sheet or on a screen; NaN for a bound or 0."""
        shows = self.blueprint.shows
        readers = [summary_digits] * shows("r-output", "file") + [anova_digits] * shows("anova")
        names = sorted(SUMMARY_SHOWS | ANOVA_SHOWS) if readers else []
        rows = [
            dict(zip(names, row, strict=True))
            for row in zip(*(self.true(Key(name)).tolist() for name in names), strict=True)
        ]
        printed: dict[str, list[Array]] = {}
        for reader in readers:
            cells = list(map(reader, rows))
            for name in sorted(SUMMARY_SHOWS if reader is summary_digits else ANOVA_SHOWS):
                for place in (0, -1):
                    numbers = [each.get(name, (0.0,))[place] or np.nan for each in cells]
                    printed.setdefault(name, []).append(np.array(numbers))
        return printed
