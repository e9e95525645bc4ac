"""A student's work on one practice problem, and what they are shown of it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Self

from msgspec import Struct, structs

from grader.errors import GraderError, did_you_mean
from grader.marking.marks import Mark
from grader.marking.reading import Reading
from grader.practice.drill import Posed
from grader.render.plots import Line, Plot
from grader.render.problem import Asked
from grader.render.solution import Worked
from grader.render.working import Step

# The steps of help. The diagnosis comes before these, with the verdict.
NO_HELP, FORMULA, WORKING = range(3)
RIGHT = ("correct", "follow-through")
# A coefficient beyond this cannot be drawn.
LARGEST_DRAWN = 1e100


class Attempt(Struct, frozen=True):
    """All the state there is, so that a form can carry it. Everything is keyed by part id."""

    typed: dict[str, str] = {}
    checked: frozenset[str] = frozenset()
    help: dict[str, int] = {}

    def checking(self, answers: Mapping[str, str]) -> Self:
        return structs.replace(self, typed=self.typed | dict(answers), checked=self.checked | set(answers))

    def helped(self, parts: Iterable[str], level: int) -> Self:
        raised = {part: max(level, self.help.get(part, NO_HELP)) for part in parts}
        return structs.replace(self, help=self.help | raised)


class PartReview(Struct, frozen=True):
    asked: Asked
    name: str  # of its skill; empty for an instructor's own question
    typed: str
    reading: Reading
    mark: Mark | None  # None until it is checked
    help: int
    formulas: tuple[Step, ...]  # filled from FORMULA on
    worked: Worked | None  # filled at WORKING

    @property
    def is_right(self) -> bool:
        return bool(self.mark and self.mark.verdict in RIGHT)

    @property
    def is_correct(self) -> bool:
        return bool(self.mark and self.mark.verdict == "correct")

    @property
    def is_settled(self) -> bool:
        return self.is_right or self.help == WORKING


class Review:
    """The verdicts and help that an attempt has earned, and nothing more."""

    def __init__(self, posed: Posed, attempt: Attempt = Attempt()) -> None:  # noqa: B008 - it is frozen
        self.posed, self.attempt = posed, attempt

    @cached_property
    def parts(self) -> list[PartReview]:
        posed, attempt = self.posed, self.attempt
        checked = {part: text for part, text in attempt.typed.items() if part in attempt.checked}
        marks = {mark.part: mark for mark in posed.mark(checked)} if checked else {}
        readings = posed.drill.marker.read(posed.variant, attempt.typed)
        parts = []
        for place, (asked, reading) in enumerate(zip(posed.problem.parts, readings, strict=True)):
            level = attempt.help.get(asked.id, NO_HELP)
            worked = posed.solution.parts[place] if level else None
            parts.append(
                PartReview(
                    asked,
                    posed.drill.skills.get(asked.id, ("", ""))[1],
                    attempt.typed.get(asked.id, ""),
                    reading,
                    marks[asked.id] if asked.id in checked else None,
                    level,
                    _formulas(worked) if worked else (),
                    worked if level == WORKING else None,
                )
            )
        return parts

    def place_of(self, part: str) -> int:
        ids = [asked.id for asked in self.posed.problem.parts]
        if part not in ids:
            raise GraderError(f"'{part}' is not a part of this problem. {did_you_mean(part, ids)}")
        return ids.index(part)

    def part(self, part: str) -> PartReview:
        return self.parts[self.place_of(part)]

    def checking(self, answers: Mapping[str, str]) -> "Review":
        for part in answers:
            self.place_of(part)
        return Review(self.posed, self.attempt.checking(answers))

    def with_hint(self, part: str) -> "Review":
        """The next step of help: the formula if there is one that has not been shown, else the working."""
        has_formula = _formulas(self.posed.solution.parts[self.place_of(part)])
        is_first = not self.attempt.help.get(part)
        return Review(
            self.posed, self.attempt.helped([part], FORMULA if has_formula and is_first else WORKING)
        )

    def with_working(self, parts: Iterable[str] | None = None) -> "Review":
        ids = [asked.id for asked in self.posed.problem.parts] if parts is None else parts
        return Review(self.posed, self.attempt.helped(ids, WORKING))

    @property
    def right(self) -> int:
        return sum(part.is_right for part in self.parts)

    @property
    def is_finished(self) -> bool:
        return all(part.is_settled for part in self.parts)

    @property
    def own_line(self) -> Line | None:
        """The line that the student's checked answers state."""
        return _stated_line(self._line_parts(lambda part: part.mark is not None))

    def _line_parts(self, keep: Callable[[PartReview], bool]) -> dict[str, tuple[float, ...]]:
        return {
            task.part.ask: tuple(map(float, part.reading.values))
            for task, part in zip(self.posed.drill.blueprint.tasks, self.parts, strict=True)
            if keep(part) and part.reading.status == "value"
        }

    def comparison(self) -> Plot:
        """The student's line against the true one, with the least squares line unless that is theirs."""
        posed, truth, own = self.posed, self.posed.variant.truth, self.own_line
        lines = [own] if own else []
        if not own or own != _stated_line(self._line_parts(lambda part: part.is_correct)):
            fits = posed.drill.blueprint.fits([posed.variant])
            lines.append(Line(float(fits["b0"][0]), float(fits["b1"][0]), "Least squares line"))
        return posed.scatter(lines + ([Line(truth.beta0, truth.beta1, "True line")] if truth else []))


def _stated_line(values: Mapping[str, tuple[float, ...]]) -> Line | None:
    ends = values.get("equation") or values.get("b0", ()) + values.get("b1", ())
    is_drawable = len(ends) == 2 and max(map(abs, ends)) < LARGEST_DRAWN
    return Line(ends[0], ends[1], "Your line") if is_drawable else None


def _formulas(worked: Worked) -> tuple[Step, ...]:
    """The steps without their numbers. Of a value to be read off, that leaves its symbol."""
    return tuple(
        Step((re.split(" [=<] ", step.pieces[0])[0],), True) if step.is_read_off else Step(step.pieces[:1])
        for step in worked.steps
        if step.is_read_off or len(step.pieces) > 1
    )
