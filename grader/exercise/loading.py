"""Finds exercises and problem sets by name or path, and reads them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import structs

from grader.errors import GraderError, did_you_mean
from grader.exercise import library, markup, validation
from grader.exercise.blueprint import Blueprint
from grader.exercise.document import Document, Key, UnworkableExercise
from grader.exercise.rehearsal import rehearse
from grader.exercise.schema import (
    MAX_DECIMALS,
    Data,
    Exercise,
    ExerciseFile,
    Part,
    ProblemSetFile,
    SetEntry,
    ends,
)
from grader.exercise.templates import Templates, blaming
from grader.regression.solver import require_a_line
from grader.tables import read_bytes, read_numbers

BANK = Path(str(files("grader.exercises")))
Source = str | Path


@dataclass(frozen=True)
class ProblemSet:
    title: str
    exercises: tuple[Exercise, ...]
    templates: Templates
    instructions: str = ""
    decimal_mark: Literal[".", ","] | None = None
    notes: tuple[str, ...] = ()
    blames: Mapping[str, validation.Blame] = field(default_factory=dict, compare=False, repr=False)

    @contextmanager
    def locating_faults(self) -> Iterator[None]:
        """Give the file and line to a fault that shows only once data are drawn."""
        try:
            yield
        except UnworkableExercise as fault:
            raise self.blames[fault.exercise](fault.keys, fault.problem, 0) from fault


@dataclass
class _Findings:
    """What reading gathers besides the exercises."""

    notes: list[str] = field(default_factory=list)
    blames: dict[str, validation.Blame] = field(default_factory=dict)


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BANK.glob("*.yaml"))


def locate(source: Source, folder: Path = Path()) -> Path:
    """The file behind a path or a built-in name."""
    name = str(source)
    if (folder / name).is_file():
        return folder / name
    if name in built_in_names():
        return BANK / f"{name}.yaml"
    if (own := folder / f"{name}.yaml").is_file():
        return own
    nearby = [path.name for path in folder.glob("*.y*ml")]
    advice = did_you_mean(Path(name).name, [*nearby, *built_in_names()])
    raise GraderError(f"{folder / name}: no such file or built-in exercise. {advice}")


def load_exercise(source: Source, templates: Templates | None = None) -> Exercise:
    """Read and validate a built-in exercise or a YAML file."""
    path = locate(source)
    return _read_exercise(path, Document(read_bytes(path), str(path)), templates or Templates(), _Findings())


def load_problem_set(
    sources: Iterable[Source], templates_folder: Path | None = None, stored: Templates | None = None
) -> ProblemSet:
    """Gather exercises and problem-set files into one assignment. `stored` are the default templates."""
    documents = [(path, Document(read_bytes(path), str(path))) for path in map(locate, sources)]
    sets = {path: document.read(ProblemSetFile) for path, document in documents if _is_set(document)}
    if not documents or len(sets) > 1:
        raise GraderError("Give one or more exercises, with at most one problem-set file among them.")
    set_path, heading = next(iter(sets.items()), (Path(), ProblemSetFile(exercises=())))
    folder = templates_folder or (set_path.parent / heading.templates if heading.templates else None)
    try:
        templates = Templates.from_folder(folder) if folder else stored or Templates()
    except GraderError as error:
        if templates_folder:
            raise
        raise dict(documents)[set_path].error(["templates"], str(error)) from error
    exercises: list[Exercise] = []
    found = _Findings()
    for path, document in documents:
        if path in sets:
            exercises += _read_members(path, document, heading, templates, found)
        else:
            exercises.append(_read_exercise(path, document, templates, found))
    names = [exercise.name.casefold() for exercise in exercises]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise GraderError(f"Two exercises are named '{repeated[0]}'. Copy one to a file with another name.")
    title = heading.title or (exercises[0].title if len(exercises) == 1 else "Regression problems")
    return ProblemSet(
        title,
        tuple(exercises),
        templates,
        heading.instructions,
        heading.decimal_mark,
        tuple(found.notes),
        found.blames,
    )


def _is_set(document: Document) -> bool:
    """Whether a file lists exercises, even under a misspelt key."""
    lists_them = get_close_matches("exercises", document.top_keys, cutoff=0.8)
    return "exercises" in lists_them or (bool(lists_them) and "parts" not in document.top_keys)


def _read_members(
    path: Path, document: Document, heading: ProblemSetFile, templates: Templates, found: _Findings
) -> list[Exercise]:
    with blaming(lambda problem, line: document.error(["instructions"], problem, line)):
        markup.require_valid_maths(heading.instructions)
    exercises = []
    for place, listed in enumerate(heading.exercises):
        entry = SetEntry(exercise=listed) if isinstance(listed, str) else listed
        try:
            member = locate(entry.exercise, path.parent)
        except GraderError as error:
            raise document.error(["exercises", place], str(error)) from error
        exercise = _read_exercise(member, Document(read_bytes(member), str(member)), templates, found)
        total = sum(part.points for part in exercise.parts)
        if entry.points is not None and total:
            parts = (
                structs.replace(part, points=part.points * entry.points / total) for part in exercise.parts
            )
            exercise = structs.replace(exercise, parts=tuple(parts))
        exercises.append(exercise)
    return exercises


def _read_exercise(path: Path, document: Document, templates: Templates, found: _Findings) -> Exercise:
    if _is_set(document):
        raise GraderError(f"{path}: is a problem set. Give one of its exercises here.")
    written = document.read(ExerciseFile)
    parts: list[Part] = []
    origins: list[int] = []
    for place, part in enumerate(written.parts):
        try:
            expanded = library.expand(templates, part)
        except GraderError as error:
            raise document.error(["parts", place, "ask"], str(error)) from error
        parts += expanded
        origins += [place] * len(expanded)

    def blame(keys: tuple[Key, ...], problem: str, line: int) -> GraderError:
        if keys[0] == "parts" and isinstance(keys[1], int):
            keys = ("parts", origins[keys[1]], *keys[2:])
        return document.error(keys, problem, line)

    found.blames[path.stem] = blame
    rows = None
    if written.data.file:
        try:
            rows = _read_rows(path.parent / written.data.file, written.data, found.notes)
        except GraderError as error:
            raise document.error(["data", "file"], str(error)) from error
    written = structs.replace(written, parts=tuple(parts), show=tuple(dict.fromkeys(written.show)))
    exercise = Exercise(**structs.asdict(written), name=path.stem, rows=rows)
    validation.check_data(exercise, blame)
    validation.check_parts(exercise, blame)
    exercise = structs.replace(exercise, data=with_decimals(exercise))
    rehearse(Blueprint(exercise, templates), blame)
    return exercise


def _read_rows(path: Path, data: Data, notes: list[str]) -> tuple[tuple[float, ...], tuple[float, ...]]:
    numbers = read_numbers(path, [data.x.name, data.y.name], data.decimal_mark)
    if numbers.dropped:
        notes.append(f"{path}: {numbers.dropped} row(s) with a missing value were left out.")
    x, y = (
        column
        if variable.decimals is None
        else tuple(round(value, variable.decimals) + 0.0 for value in column)
        for variable, column in zip((data.x, data.y), numbers.columns, strict=True)
    )
    require_a_line(np.array(x), np.array(y))
    for variable, column in ((data.x, x), (data.y, y)):
        if variable.transform and min(column) <= 0:
            raise GraderError(
                f"{variable.name} is logged, but has the value {min(column):g}. Remove such rows."
            )
    return x, y


def with_decimals(exercise: Exercise) -> Data:
    """Settle how many decimals each variable is printed with."""
    data = exercise.data
    listed_x = exercise.rows[0] if exercise.rows else data.x.values
    if listed_x:
        x_decimals = max(_decimals_in(listed_x), data.x.decimals or 0)
    else:
        assert data.x.range
        x_decimals = _stated_or(data.x.decimals, (data.x.range[1] - data.x.range[0]) / 8)
    if exercise.rows:
        y_decimals = max(_decimals_in(exercise.rows[1]), data.y.decimals or 0)
    else:
        assert data.sigma
        y_decimals = _stated_or(data.y.decimals, ends(data.sigma)[0] / 10)
    return structs.replace(
        data, x=structs.replace(data.x, decimals=x_decimals), y=structs.replace(data.y, decimals=y_decimals)
    )


def _stated_or(stated: int | None, finest_step: float) -> int:
    return min(max(0, math.ceil(-math.log10(finest_step))), MAX_DECIMALS) if stated is None else stated


def _decimals_in(values: Iterable[float]) -> int:
    return max(len(np.format_float_positional(value).split(".")[1]) for value in set(values))
