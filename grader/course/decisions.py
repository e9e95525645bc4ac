"""What an instructor has decided about marks. It is stored apart from them, and applied after marking."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct

from grader.course.record import Stored
from grader.marking.marks import Mark
from grader.tables import fold


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Ruling(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A share of a part's points for one answer. It follows the part's points, and binds no other answer."""

    student: str
    part: str  # exercise.part
    typed: str
    share: float | None

    def covers(self, typed: str) -> bool:
        return fold(typed) == fold(self.typed)


class Override(Ruling, frozen=True, kw_only=True):
    """A mark set by hand. With no `share`, it removes the one before it."""

    reason: str
    """For staff only."""
    comment: str = ""
    """For the student's feedback page."""
    time: datetime


class Kept(Ruling, frozen=True, kw_only=True):
    """The least that an answer earns, because a regrade promised not to lower it."""


class TopUp(Struct, frozen=True, kw_only=True):
    """Points that keep a submission's percentage from falling when a regrade changes the weights."""

    student: str
    answers: dict[str, str]
    points: float

    def covers(self, answers: Mapping[str, str]) -> bool:
        return all(fold(answers.get(part, "")) == fold(typed) for part, typed in self.answers.items())


class PastRegrade(Struct, frozen=True, kw_only=True):
    time: datetime
    changes: tuple[str, ...]
    no_lower: bool


class Decisions(Stored, frozen=True, kw_only=True, dict=True):
    """`overrides` and `regrades` are histories: entries are added, and never changed."""

    overrides: tuple[Override, ...] = ()
    kept: tuple[Kept, ...] = ()
    top_ups: tuple[TopUp, ...] = ()
    regrades: tuple[PastRegrade, ...] = ()

    @cached_property
    def standing(self) -> dict[str, dict[str, Override]]:
        """The overrides that have been neither replaced nor removed, by student and part."""
        found: dict[str, dict[str, Override]] = defaultdict(dict)
        for override in {(each.student, each.part): each for each in self.overrides}.values():
            if override.share is not None:
                found[override.student][override.part] = override
        return dict(found)

    @cached_property
    def _kept(self) -> dict[str, list[Kept]]:
        found = defaultdict(list)
        for each in self.kept:
            found[each.student].append(each)
        return dict(found)

    @cached_property
    def _top_ups(self) -> dict[str, TopUp]:
        return {each.student: each for each in self.top_ups}

    def concern(self, student: str) -> bool:
        return student in self.standing or student in self._kept

    def floor(self, student: str, mark: Mark) -> Kept | None:
        """The best share promised to this answer, if that is more than it now earns."""
        promises = (
            each
            for each in self._kept.get(student, ())
            if each.part == key_of(mark) and each.covers(mark.typed) and points_for(each, mark) > mark.points
        )
        return max(promises, key=lambda each: each.share or 0, default=None)

    def ruling(self, student: str, mark: Mark) -> Ruling | None:
        """What replaces this automatic mark. An override outranks a promise."""
        override = self.standing.get(student, {}).get(key_of(mark))
        if override and override.covers(mark.typed) and mark.max_points:
            return override
        return self.floor(student, mark)

    def top_up(self, student: str, answers: Mapping[str, str]) -> float:
        promised = self._top_ups.get(student)
        return promised.points if promised and promised.covers(answers) else 0.0


def key_of(mark: Mark) -> str:
    return f"{mark.exercise}.{mark.part}"


def points_for(ruling: Ruling, mark: Mark) -> float:
    return (ruling.share or 0) * mark.max_points
