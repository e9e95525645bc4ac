"""What is open for practice: the bank, and the exercises of assignments that it cannot give away."""

import math
import re
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from hashlib import sha256

import msgspec

from grader.course.record import Record
from grader.errors import GraderError, suggestion
from grader.exercise.bank import LEVELS, Listing, list_exercises
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise
from grader.exercise.schema import Exercise, Part, ends
from grader.exercise.templates import Templates
from grader.practice.drill import Drill, fingerprint
from grader.tables import quoted

# With fewer possible samples than this, a student could page through practice to nearly their own.
FEWEST_SAMPLES = 10**9
# Two samples that each hold more of a file than this have most of their rows in common.
LARGEST_SHARE = 0.75

Choices = frozenset[str | frozenset[str]]
"""Choice questions, each by its built-in name and by the wording of its options."""

_without = lru_cache(maxsize=256)(Drill.without)


def choices_in(parts: Iterable[Part]) -> Choices:
    choices = [part for part in parts if part.options]
    wordings = [frozenset(option.text for option in part.options) for part in choices]
    return frozenset([*wordings, *(part.ask for part in choices if part.ask)])


class Catalogue:
    """Drills by slug. `refused` gives, for each exercise that is left out, the reason.

    `issued` holds the fingerprints of graded data, besides those of the students in `records`.
    """

    def __init__(
        self, records: Sequence[Record] = (), *, issued: Iterable[int] = (), bank: bool = True
    ) -> None:
        self.bank: list[Drill] = []
        self.assignments: list[tuple[str, list[Drill]]] = []
        self.refused: dict[str, str] = {}
        self._drills: dict[str, Drill] = {}
        self._graded = [exercise for record in records for exercise in record.exercises]
        self._issued = frozenset(issued).union(
            fingerprint(variant.x, variant.y)
            for record in records
            for enrolled in record.students
            for variant in enrolled.variants
        )
        templates = Templates()
        built_in = [load_exercise(each.name, templates) for each in easiest_first()] if bank else []
        for exercise in built_in:
            self.bank += self._admit(Blueprint(exercise, templates), exercise.name)
        for record in records:
            drills = []
            for blueprint in record.blueprints():
                is_built_in = not record.templates and blueprint.exercise in built_in
                drills += self._admit(blueprint, blueprint.name if is_built_in else _slug(blueprint))
            self.assignments += [(record.title, drills)] if drills else []

    @property
    def drills(self) -> list[Drill]:
        """An assignment's exercises first, then the bank from its easiest."""
        own = [drill for _, drills in self.assignments for drill in drills]
        return list(dict.fromkeys(own + self.bank))

    def drill(self, slug: str) -> Drill:
        if slug not in self._drills:
            raise GraderError(
                self.refused.get(slug)
                or f"There is no exercise {quoted(slug)}.{suggestion(slug, self._drills)}"
            )
        return self._drills[slug]

    def withholding(self, graded: Choices) -> "Catalogue":
        """Less these questions, in every exercise that asks them: new data seldom change the right option."""
        rest = copy(self)
        rest._drills, rest.refused = {}, dict(self.refused)
        for slug, drill in self._drills.items():
            parts = drill.blueprint.exercise.parts
            withheld = frozenset(part.id for part in parts if choices_in([part]) & graded)
            if len(withheld) < len(parts):
                rest._drills[slug] = _without(drill, withheld) if withheld else drill
            else:
                rest.refused[slug] = (
                    f"{drill.blueprint.name} is left out of practice while its questions, "
                    "which are all choices, are set as graded work."
                )
        rest.bank = rest._own(self.bank)
        rest.assignments = [(title, own) for title, drills in self.assignments if (own := rest._own(drills))]
        return rest

    def _own(self, drills: list[Drill]) -> list[Drill]:
        return [self._drills[drill.slug] for drill in drills if drill.slug in self._drills]

    def _admit(self, blueprint: Blueprint, slug: str) -> list[Drill]:
        exercise = blueprint.exercise
        alike = [each for each in self._graded if each.rows and _columns(each) == _columns(exercise)]
        if reason := next(filter(None, map(_exposure, [*alike, exercise] if alike else [])), ""):
            self.refused[slug] = (
                f"{exercise.name} is not offered as practice: it uses {reason}, so practice would "
                "show graded answers. Practise on an exercise with other data."
            )
            return []
        return [self._drills.setdefault(slug, Drill(blueprint, slug, self._issued))]


def easiest_first() -> list[Listing]:
    return sorted(list_exercises(), key=lambda each: (LEVELS.index(each.level), each.minutes or 0))


def _columns(exercise: Exercise) -> list[list[float]]:
    return sorted(sorted(column) for column in exercise.rows or ())


def _exposure(exercise: Exercise) -> str:
    """Why drawing again from this exercise's file does not give a different problem, if so."""
    assert exercise.rows
    rows = len(exercise.rows[0])
    least, most = map(int, ends(exercise.data.n or rows))
    if least == rows:
        return "the whole of a data file that is set as graded work"
    # Beyond 30 rows from either end, the count is far above the limit, and slow to work out.
    samples = min(math.comb(rows, min(size, rows - size, 30)) for size in (least, most))
    if samples < FEWEST_SAMPLES or most > LARGEST_SHARE * rows:
        return f"a data file that is set as graded work, with too few rows ({rows}) for samples to differ"
    return ""


def _slug(blueprint: Blueprint) -> str:
    """Names the content too, so that another course's exercise of the same name has another address."""
    content = msgspec.json.encode([blueprint.exercise, blueprint.templates.overrides])
    name = re.sub(r"[^A-Za-z0-9]+", "-", blueprint.name).strip("-") or "exercise"
    return f"{name}-{sha256(content).hexdigest()[:6]}"
