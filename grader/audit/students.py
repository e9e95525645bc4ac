"""Simulated students, one for each sheet, who do their own arithmetic and type their answers."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from grader.audit.declared import way_of
from grader.audit.pencil import Pencil, Working, bare
from grader.audit.sheets import COLUMNS, ON_PAPER, Key, Sheets
from grader.audit.slips import Slip
from grader.audit.textbook import ON_A_CALCULATOR, RAW_SUMS, SETTINGS, TRUE, Way
from grader.exercise.blueprint import Task
from grader.regression.r_printout import SUMMARY_SHOWS
from grader.regression.samples import Array

# Filling a blank in R's output can take this many steps backwards.
MOST_STEPS_BACK = 4
MEANS = ("xbar", "ybar")


class Notebook:
    """The working behind the parts that ask for one number of figures."""

    def __init__(self, sheets: Sheets, pencil: Pencil, slips: Mapping[Key, Array]) -> None:
        self.sheets, self.pencil, self._slips = sheets, pencil, slips
        self.answered: dict[Key, Array] = {}
        # Every part so far, including those answered to too few figures to be reused here.
        self.asked: set[Key] = set()
        self._worked: dict[Key, Array] = {}
        self._exact = sheets.facts | SETTINGS
        blueprint = sheets.blueprint
        shows = blueprint.shows
        self._software = shows("file")
        self._open = {None: True, "hand": blueprint.by_hand, "software": False}
        self._open["paper"] = shows("table", "sums", "r-output", "anova")
        self._given = {ON_PAPER, *SETTINGS, *(COLUMNS if shows("table", "file") else ())}
        self._given |= {"n", *RAW_SUMS} if shows("sums") else {"n"} if "df" in blueprint.hidden else set()
        self._printed = set(blueprint.output_cells - blueprint.hidden)
        # Extra figures have to come from software's own values, not from what it prints by default.
        if self._software and pencil.figures <= blueprint.exercise.figures:
            self._printed |= SUMMARY_SHOWS

    def _is_given(self, key: Key) -> bool:
        return key.name in self._given or key.name.startswith(TRUE)

    def _is_printed(self, key: Key) -> bool:
        return key.name in self._printed and not key.settings

    def _is_read_off(self, key: Key) -> bool:
        blueprint = self.sheets.blueprint
        return key.name in self.sheets.printed and key.name not in blueprint.hidden and not key.settings

    def _is_written(self, key: Key) -> bool:
        return key in self.answered or self._is_printed(key)

    def _ways_to(self, key: Key, pending: frozenset[Key], steps_back: int) -> list[Way]:
        """The open ways that do not need any of the `pending` values, which wait for this one."""

        def is_open(way: Way) -> bool:
            inputs = [self.sheets.key(name, key.settings) for name in way.inputs]
            # With only the output to go on, a printed value is checked against its neighbours or not at all.
            if self._is_printed(key) and not (self._software or self._open["hand"]):
                return not way.backward and all(
                    self._is_given(each) or self._is_printed(each) for each in inputs
                )
            combines = sum(each.name not in self._exact for each in inputs) > 1
            # With a written value in hand, students work back to what is asked, or by one simple step.
            has_all = all(each.name in self._exact or self._is_written(each) for each in inputs)
            is_wanted = way.in_passing or not combines or (has_all and not pending and key not in self.asked)
            is_natural = not way.backward or (
                is_wanted and self._is_written(inputs[0]) and not self._is_read_off(key)
            )
            left = steps_back - (not is_natural)
            return left >= 0 and all(self._can_get(each, pending | {key}, left) for each in inputs)

        return [way for way in self.sheets.ways[key.name] if self._open[way.needs] and is_open(way)]

    def _share_unwritten(self, key: Key, way: Way) -> float:
        inputs = [self.sheets.key(name, key.settings) for name in way.inputs]
        return sum(not (each.name in self._exact or self._is_written(each)) for each in inputs) / len(inputs)

    def _can_get(self, key: Key, pending: frozenset[Key], steps_back: int) -> bool:
        if key in pending:
            return False
        if self._is_given(key) or self._is_written(key) or key in self._worked or self._software:
            return True
        return key.name in self.sheets.ways and bool(self._ways_to(key, pending, steps_back))

    def _work(self, key: Key, pending: frozenset[Key]) -> Array:
        sheets, true = self.sheets, self.sheets.true(key)
        on_calculator = key.name in ON_A_CALCULATOR and sheets.blueprint.shows("table")
        results = [true] if self._software or on_calculator or self._is_given(key) else []
        if self._is_printed(key):
            results += sheets.printed[key.name]
        ways = self._ways_to(key, pending, 0)
        for steps_back in range(1, MOST_STEPS_BACK + 1):
            if not (ways or results):
                ways = self._ways_to(key, pending, steps_back)
                # Nobody goes a long way round when the values in front of them will do.
                shares = [self._share_unwritten(key, way) for way in ways]
                ways = [way for way, share in zip(ways, shares, strict=True) if share == min(shares)]
        for way in ways:
            use = partial(self._input_to, way, pending | {key})
            results.append(sheets.apply(way, key.settings, use))
        value = self.pencil.pick(results or [true])
        least, most = sheets.limits.get(key.name, (-np.inf, np.inf))
        value = np.where((least < value) & (value < most), value, true)
        slip = self._slips.get(key, value)
        value = np.where(np.isnan(slip), value, slip)
        return self._kept(key, value, self.pencil.working(value))

    def _input_to(self, way: Way, pending: frozenset[Key], key: Key) -> Any:
        if (
            way.backward
            and self._is_printed(key)
            and key not in self.answered
            and key.name not in self._exact
        ):
            return Working(self.pencil.pick(self.sheets.printed[key.name]), self.pencil)
        value = self.use(key, pending, reuse=not way.afresh)
        return bare(value) if way.unrounded else value

    def _kept(self, key: Key, value: Array, rounded: Array) -> Array:
        if key.name in MEANS:
            return np.where(self.sheets.exact_means, rounded, value)
        return value if key.name in self._exact else rounded

    def _bare(self, key: Key, pending: frozenset[Key] = frozenset()) -> Any:
        return bare(self.use(key, pending))

    def use(self, key: Key, pending: frozenset[Key] = frozenset(), reuse: bool = True) -> Any:
        """A value as it goes into further working: as it was worked out, or as it was answered."""
        if self._is_given(key) and key not in self._slips:
            is_rounded = key.name == ON_PAPER or (key.name == "at" and self.sheets.blueprint.x.logged)
            true = self.sheets.true(key)
            return Working(self.pencil.working(true), self.pencil) if is_rounded else true
        if key not in self._worked:
            self._worked[key] = self._work(key, pending)
        value = self._worked[key]
        if reuse and key in self.answered:
            value = self._kept(key, value, self.pencil.pick([value, self.answered[key]]))
        return value if key.name in self._exact else Working(value, self.pencil)

    def result(self, key: Key) -> Array:
        """A value that a part asks for: worked afresh, or taken from earlier working."""
        # After a slip the routes disagree, and a student who tried a second one would notice.
        if key not in (self._worked if self._slips else self.answered):
            earlier = [self._worked[key]] if key in self._worked else []
            self._worked[key] = self.pencil.pick([self._work(key, frozenset()), *earlier])
        return np.asarray(self._bare(key))

    def reported(self, keys: Sequence[Key], values: Sequence[Array], figures: Array) -> list[Array]:
        return [
            value if key.name in self._exact else self.pencil.rounded(value, figures)
            for key, value in zip(keys, values, strict=True)
        ]

    def note_answer(self, key: Key, worked: Array, reported: Array) -> None:
        self.answered[key] = reported
        if self._slips:
            self._worked[key] = worked

    def mistaken(self, key: Key, slip: Slip) -> Array:
        def held(source: Key) -> Any:
            is_at_hand = self._can_get(source, frozenset(), 0)
            return self._bare(source, frozenset({Key(slip.name)})) if is_at_hand else self.sheets.true(source)

        return self.sheets.apply(slip.way, key.settings, held)


class Students:
    """They answer in the order in which they are asked. `slips` are wrong values that some of them
    find and carry on with; NaN stands for a student who makes none."""

    def __init__(
        self, sheets: Sheets, random: np.random.Generator, slips: Mapping[Key, Array] | None = None
    ) -> None:
        self._sheets, self._random = sheets, random
        questions = sheets.variants[0].questions
        default = sheets.blueprint.exercise.figures
        figures = {
            task: each.figures or default
            for task, each in zip(sheets.blueprint.tasks, questions, strict=True)
        }
        by_figures = {
            count: Notebook(sheets, Pencil(random, len(sheets.variants), count), slips or {})
            for count in sorted(set(figures.values()))
        }
        self._notebooks = {task: by_figures[count] for task, count in figures.items()}

    def answer_all(self) -> list[dict[str, str]]:
        columns = {task.id: self.answer(task) for task in self._sheets.blueprint.tasks}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def answer(self, task: Task) -> list[str]:
        notebook, keys = self._notebooks[task], self._sheets.asked_by(task)
        if not keys:
            return self._chosen(task)
        values = [notebook.result(key) for key in keys]
        figures = notebook.pencil.answer_figures()
        reported = notebook.reported(keys, values, figures)
        for other in self._notebooks.values():
            other.asked.update(keys)
            # An answer is reused only where it has as many figures as the later part asks for.
            if other.pencil.figures <= notebook.pencil.figures and task.kind != "interval":
                for answer in zip(keys, values, reported, strict=True):
                    other.note_answer(*answer)
        return self._typed(task, values, reported, figures)

    def answer_wrongly(self, task: Task, spoiled: Key, slip: Slip) -> list[str]:
        """With one mistake, and just the figures asked for. Blank where the mistake cannot be made."""
        notebook, keys = self._notebooks[task], self._sheets.asked_by(task)
        values = [notebook.mistaken(key, slip) if key == spoiled else notebook.result(key) for key in keys]
        figures = np.full_like(values[0], notebook.pencil.figures)
        reported = notebook.reported(keys, values, figures)
        return self._typed(task, values, reported, figures)

    def _typed(
        self, task: Task, values: Sequence[Array], reported: Sequence[Array], figures: Array
    ) -> list[str]:
        texts = [_spelled(value) for value in reported]
        if task.kind == "equation":
            typed = [f"y = {a} + {b}x".replace("+ -", "- ") for a, b in zip(*texts, strict=True)]
        elif task.kind == "interval":
            pencil, (centre, half_width) = self._notebooks[task].pencil, values
            ends = (pencil.rounded(pencil.working(centre + side * half_width), figures) for side in (-1, 1))
            as_ends = (self._random.random(len(centre)) < 0.8).tolist()
            typed = [
                f"({low}, {high})" if has_ends else f"{middle} ± {half}"
                for has_ends, low, high, middle, half in zip(
                    as_ends, *map(_spelled, ends), *texts, strict=True
                )
            ]
        else:
            typed = texts[0]
        exists = np.isfinite(np.sum(values, axis=0)).tolist()
        return [text if is_number else "" for text, is_number in zip(typed, exists, strict=True)]

    def _chosen(self, task: Task) -> list[str]:
        """The option that their own numbers point to. One that is judged by eye is taken from the key."""
        sheets, notebook = self._sheets, self._notebooks[task]
        place = sheets.blueprint.tasks.index(task)
        positions = np.array([variant.questions[place].key[0] - 1 for variant in sheets.variants], dtype=int)
        for index, option in enumerate(task.part.options):
            way = way_of(option.right) if isinstance(option.right, str) else None
            if way and not any(map(sheets.is_judged_by_eye, way.inputs)):
                keys = [sheets.key_in(task, name) for name in way.inputs]
                with np.errstate(all="ignore"):
                    holds = way.compute(*(bare(notebook.use(key, frozenset({Key(task.id)}))) for key in keys))
                shown_at = [variant.questions[place].order.index(index) for variant in sheets.variants]
                positions = np.where(holds, shown_at, positions)
        return [chr(ord("A") + position) for position in positions.tolist()]


def _spelled(values: Array) -> list[str]:
    return [f"{value:.12g}" for value in values.tolist()]
