"""The changes to an issued assignment that a regrade accepts. None of them touches a student's data."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct, structs

from grader.course.answers.forms import PartIndex
from grader.course.record import Record
from grader.errors import GraderError
from grader.exercise.schema import Exercise, Part, Tolerance
from grader.exercise.variables import plain

PART_RULES = ("points", "tolerance", "credit", "follow_through")
# The last three appear only in listings.
EXERCISE_RULES = ("parts", "follow_through", "topic", "level", "minutes")
WHAT_CAN_CHANGE = (
    "A regrade can change points, tolerance, credit and follow_through, and drop parts. "
    "Undo the other edits; to set different work, build into a new folder."
)


def revised(
    record: Record, edited: Iterable[Exercise] = (), drop: Collection[str] = (), restore: Collection[str] = ()
) -> Record:
    """The record with the marking rules of the `edited` exercises, which may be only some of its own.

    `drop` and `restore` hold keys of the form `exercise.part`. A part that an edited exercise lacks is
    dropped too. A dropped part keeps its place, as everything that was issued goes by position.
    """
    exercises = {exercise.name: _undropped(record, exercise) for exercise in record.exercises}
    dropping = {*record.dropped, *drop} - set(restore)
    removed: set[str] = set()
    for exercise in edited:
        if exercise.name not in exercises:
            raise GraderError(
                f"{exercise.name}: is not in this assignment, which has {', '.join(exercises)}. An exercise "
                "goes by its file's name, so rename the file if it is an edited copy of one of those."
            )
        issued, own = exercises[exercise.name], {part.id: part for part in exercise.parts}
        _require_same_work(issued, exercise)
        removed |= {f"{issued.name}.{part.id}" for part in issued.parts if part.id not in own}
        parts = tuple(own.get(part.id, part) for part in issued.parts)
        exercises[exercise.name] = structs.replace(exercise, parts=parts)
    if both := sorted({*drop, *removed} & set(restore)):
        raise GraderError(f"{both[0]} cannot be restored while it is dropped, or missing from the file.")
    dropped = {}

    def counted(exercise: str, part: Part) -> Part:
        if (key := f"{exercise}.{part.id}") not in dropping | removed:
            return part
        dropped[key] = part.points
        return structs.replace(part, points=0.0)

    final = tuple(
        structs.replace(exercise, parts=tuple(counted(name, part) for part in exercise.parts))
        for name, exercise in exercises.items()
    )
    after = structs.replace(record, exercises=final, dropped=dropped)
    if record.max_points and not after.max_points:
        raise GraderError("That would leave the assignment with no points. Keep at least one part.")
    return after


def _undropped(record: Record, exercise: Exercise) -> Exercise:
    parts = (
        structs.replace(part, points=record.dropped.get(f"{exercise.name}.{part.id}", part.points))
        for part in exercise.parts
    )
    return structs.replace(exercise, parts=tuple(parts))


def _differences(old: Struct, new: Struct, path: str = "") -> Iterator[str]:
    for key in old.__struct_fields__:
        was, value = getattr(old, key), getattr(new, key)
        if isinstance(was, Struct) and isinstance(value, Struct):
            yield from _differences(was, value, f"{path}{key}.")
        elif was != value:
            yield f"{path}{key}"


def _require_same_work(issued: Exercise, edited: Exercise) -> None:
    def refuse(problem: str) -> GraderError:
        return GraderError(f"{issued.name}: {problem} since it was issued. {WHAT_CAN_CHANGE}")

    for key in _differences(issued, edited):
        if key not in EXERCISE_RULES:
            raise refuse("its data file has changed" if key == "rows" else f"`{key}` has changed")
    before = {part.id: part for part in issued.parts}
    for part in edited.parts:
        if part.id not in before:
            raise refuse(f"the part {part.id} has been added")
        for key in _differences(before[part.id], part):
            if key.partition(".")[0] not in PART_RULES:
                raise refuse(f"`{key}` of the part {part.id} has changed")
    remaining = [part.id for part in edited.parts]
    if remaining != [name for name in before if name in remaining]:
        raise refuse("the order of its parts has changed")


def changes_between(before: Record, after: Record) -> list[str]:
    """A line for each rule that differs, in the words of an exercise file."""
    labels = PartIndex(before.parts).labels
    lines = []
    for old, new in zip(before.exercises, after.exercises, strict=True):
        if old.follow_through != new.follow_through:
            lines.append(
                f"{old.name}: follow_through {_shown(old.follow_through)} -> {_shown(new.follow_through)}"
            )
        for was, part in zip(_undropped(before, old).parts, _undropped(after, new).parts, strict=True):
            key = f"{old.name}.{part.id}"
            if (key in before.dropped) != (key in after.dropped):
                lines.append(f"{labels[key]}: {'dropped' if key in after.dropped else 'restored'}")
            lines += [
                f"{labels[key]}: {rule} {_shown(getattr(was, rule))} -> {_shown(getattr(part, rule))}"
                for rule in PART_RULES
                if getattr(was, rule) != getattr(part, rule)
            ]
    return lines


def _shown(rule: float | Tolerance | dict[str, float] | None) -> str:
    if isinstance(rule, Tolerance):
        rule = {kind: size for kind, size in structs.asdict(rule).items() if size is not None}
    if isinstance(rule, dict):
        return (
            "{" + ", ".join(f"{name}: {plain(value)}" for name, value in rule.items()) + "}"
            if rule
            else "none"
        )
    return "default" if rule is None else plain(round(rule, 6))
