"""The numbered practice problems of one exercise. A number always gives the same problem."""

import json
import secrets
from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import shake_256
from numbers import Integral
from threading import Lock

from msgspec import structs

from grader.errors import GraderError
from grader.exercise import library
from grader.exercise.blueprint import Blueprint
from grader.exercise.variant import Variant
from grader.generate.streams import SCHEME
from grader.generate.variants import Generator
from grader.marking.marker import Marker, Typed
from grader.marking.marks import Mark
from grader.practice.marking_queue import MarkingQueue
from grader.practice.recent import Recent
from grader.regression.samples import Array, Samples
from grader.render import plots
from grader.render.html import Pages
from grader.render.plots import Line, Plot
from grader.render.problem import Presenter, Problem
from grader.render.solution import Solver, WorkedSolution

LAST_NUMBER = 999_999
# Problems are made a block at a time: 32 cost about twice as much as one.
BLOCK_PROBLEMS, BLOCK_POINTS = 32, 4_000
# Memory is counted in data points. A problem's wording and solution weigh as much as the first number,
# and the exercise that a block keeps alive as much as the second.
POINTS_IN_WORDING, POINTS_IN_EXERCISE, POINTS_KEPT = 150, 1_500, 700_000
# Blocks to try before concluding that every problem repeats graded data.
PATIENCE = 20

_blocks: Recent["_Block"] = Recent(POINTS_KEPT)
# All exercises draw their made-up names from one Faker, which is reseeded for each.
drawing = Lock()
# Exercises with the same templates share their compiled form.
pages_for = lru_cache(maxsize=64)(Pages)


def fingerprint(x: Sequence[float], y: Sequence[float]) -> int:
    """Equal for the same points in any order."""
    return hash((len(x), frozenset(zip(x, y, strict=True))))


class _PracticeGenerator(Generator):
    def keys(self, seed: str, students: Sequence[str]) -> list[bytes]:
        # What is hashed for a graded key starts with a number, so no seed or id can spell one of these.
        return [
            shake_256(json.dumps(["practice", SCHEME, self.blueprint.name, number]).encode()).digest(32)
            for number in students
        ]


class Drill:
    """Safe across threads. Problems whose data have a fingerprint in `graded` are never shown."""

    def __init__(self, blueprint: Blueprint, slug: str = "", graded: Container[int] = ()) -> None:
        self.withheld: frozenset[str] = frozenset()
        self.blueprint, self.slug, self._graded = blueprint, slug or blueprint.name, graded
        self._generator = _PracticeGenerator(blueprint)
        size = min(BLOCK_PROBLEMS, BLOCK_POINTS // blueprint.largest_n)
        self._block_size = 1 if blueprint.is_fixed else max(size, 1)
        self._unissued: list[int] = []
        self._issuing = Lock()

    def without(self, withheld: frozenset[str]) -> "Drill":
        """The same problems, under the same numbers, less the parts with these ids."""
        exercise = self.blueprint.exercise
        rest = structs.replace(
            exercise, parts=tuple(each for each in exercise.parts if each.id not in withheld)
        )
        drill = Drill(Blueprint(rest, self.blueprint.templates), self.slug, self._graded)
        drill.withheld, drill._generator, drill._block_size = withheld, self._generator, self._block_size
        return drill

    @cached_property
    def presenter(self) -> Presenter:
        return Presenter(self.blueprint)

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.presenter)

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.blueprint)

    @cached_property
    def queue(self) -> MarkingQueue:
        return MarkingQueue(self.marker)

    @property
    def pages(self) -> Pages:
        return pages_for(self.blueprint.templates)

    @cached_property
    def skills(self) -> dict[str, tuple[str, str]]:
        """For each part that asks a built-in question, that question and a few words that name it."""
        templates = self.blueprint.templates
        known = templates.names("parts")
        return {
            task.id: (ask, library.entry(templates, ask).name.partition(", as ")[0])
            for task in self.blueprint.tasks
            if (ask := task.part.ask) in known
        }

    def prepare(self) -> None:
        """Do now what the first visitor would otherwise wait for."""
        self.another().mark(dict.fromkeys(self.skills, ""))

    def problem(self, number: int) -> "Posed":
        if not (isinstance(number, Integral) and 1 <= number <= LAST_NUMBER):
            raise GraderError(f"Choose a problem by a whole number from 1 to {LAST_NUMBER}, not {number!r}.")
        if not (posed := self._block_with(number).posed.get(number)):
            raise GraderError(f"Problem {number} of {self.slug} is not open for practice. Choose another.")
        return posed

    def another(self) -> "Posed":
        """A problem at random, from a block that is already made where there is one."""
        with self._issuing:
            for _ in range(PATIENCE):
                if self._unissued:
                    return self.problem(self._unissued.pop())
                self._unissued = list(self._block_with(1 + secrets.randbelow(LAST_NUMBER)).posed)
        raise self._all_graded()

    def first(self, count: int) -> Iterator["Posed"]:
        """The problems with the lowest numbers; fewer than `count` if most repeat graded data."""
        starts = range(1, PATIENCE * count, self._block_size)
        found = (posed for start in starts for posed in self._block_with(start).posed.values())
        if not (lowest := next(found, None)):
            raise self._all_graded()
        yield lowest
        yield from (posed for _, posed in zip(range(count - 1), found, strict=False))

    def _all_graded(self) -> GraderError:
        return GraderError(
            f"{self.slug}: has so few possible data sets that practice would repeat graded ones. "
            "Widen its ranges, or raise n or the decimals."
        )

    def _block_with(self, number: int) -> "_Block":
        start = number - (number - 1) % self._block_size
        if block := _blocks.get((self, start)):
            return block
        with drawing:
            if block := _blocks.get((self, start)):
                return block
            numbers = range(start, min(start + self._block_size, LAST_NUMBER + 1))
            variants = self._generator.variants("", [str(each) for each in numbers])
            open_to_all = {
                each: self._offered(variant)
                for each, variant in zip(numbers, variants, strict=True)
                if not self._graded or fingerprint(*self.blueprint.data_of(variant)) not in self._graded
            }
            weight = POINTS_IN_EXERCISE + len(numbers) * (POINTS_IN_WORDING + self.blueprint.largest_n)
            return _blocks.put((self, start), _Block(self, open_to_all), weight)

    def _offered(self, variant: Variant) -> Variant:
        questions = tuple(each for each in variant.questions if each.id not in self.withheld)
        return structs.replace(variant, questions=questions)


class _Block:
    def __init__(self, drill: Drill, variants: dict[int, Variant]) -> None:
        self._drill, self._variants = drill, variants
        problems = drill.presenter.problems(list(variants.values()))
        self.posed = {
            number: Posed(drill, number, variant, problem, self)
            for (number, variant), problem in zip(variants.items(), problems, strict=True)
        }

    @cached_property
    def solutions(self) -> dict[int, WorkedSolution]:
        solved = self._drill.solver.solutions(list(self._variants.values()))
        return dict(zip(self._variants, solved, strict=True))


class Posed:
    """One practice problem. It holds nothing about who is working on it."""

    def __init__(self, drill: Drill, number: int, variant: Variant, problem: Problem, block: _Block) -> None:
        self.drill, self.number, self.variant, self.problem = drill, number, variant, problem
        self._block = block
        self._last: tuple[Typed, list[Mark]] | None = None

    @property
    def solution(self) -> WorkedSolution:
        return self._block.solutions[self.number]

    @property
    def printed(self) -> tuple[list[str], list[str]]:
        return self.drill.presenter.printed_data(self.variant)

    @property
    def for_r(self) -> str:
        """R that makes a data frame of the data."""
        columns = (
            f"  {_r_name(name)} = c({_in_lines(column)})"
            for name, column in zip(self._names, self.printed, strict=True)
        )
        return "d <- data.frame(\n" + ",\n".join(columns) + "\n)\n"

    @property
    def for_spreadsheet(self) -> str:
        """Columns that paste into cells. A name loses whatever would start a formula or split its cell."""
        names = [" ".join(name.lstrip("=+-@'\" \t\r\n").split()) for name in self._names]
        return "".join("\t".join(row) + "\n" for row in [names, *zip(*self.printed, strict=True)])

    @property
    def _names(self) -> tuple[str, str]:
        return self.drill.blueprint.x.name, self.drill.blueprint.y.name

    def mark(self, typed: Typed) -> list[Mark]:
        # Asking for help sends the same answers again.
        last = self._last
        if not last or last[0] != typed:
            last = self._last = dict(typed), self.drill.queue.mark(self.variant, typed)
        return last[1]

    def scatter(self, lines: Sequence[Line] = ()) -> Plot:
        blueprint = self.drill.blueprint
        return plots.scatter(*self._modelled(), blueprint.x.modelled_title, blueprint.y.modelled_title, lines)

    def _modelled(self) -> tuple[Array, Array]:
        blueprint = self.drill.blueprint
        samples = blueprint.modelled(Samples.of([blueprint.data_of(self.variant)]))
        return samples.x[:, 0], samples.y[:, 0]


def _r_name(name: str) -> str:
    # A quoted name is never a keyword, and R reads JSON's escapes.
    return json.dumps(name, ensure_ascii=False)


def _in_lines(numbers: Sequence[str], across: int = 12) -> str:
    """R's console cuts a pasted line at 4,095 characters."""
    return ",\n    ".join(", ".join(numbers[at : at + across]) for at in range(0, len(numbers), across))
