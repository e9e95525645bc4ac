"""The built-in exercises, and new files that start from one."""

import textwrap
from pathlib import Path

from msgspec import Struct

from grader.errors import GraderError
from grader.exercise.document import Document
from grader.exercise.loading import BANK, SCHEMA, Source, built_in_names, load_exercise, locate
from grader.exercise.schema import ExerciseFile
from grader.exercise.templates import BUILT_IN
from grader.tables import decode, read_bytes

LEVELS = ("introductory", "intermediate", "advanced")


class Listing(Struct, frozen=True):
    name: str
    title: str
    topic: str
    level: str
    minutes: int | None


def list_exercises() -> list[Listing]:
    """The built-in exercises, easiest first."""
    listings = []
    for name in built_in_names():
        exercise = Document((BANK / f"{name}.yaml").read_bytes(), name).read(ExerciseFile)
        listings.append(Listing(name, exercise.title, exercise.topic, exercise.level, exercise.minutes))
    return sorted(listings, key=lambda each: (LEVELS.index(each.level), each.topic, each.name))


def new_exercise(name: Path | str, source: Source | None = None) -> Path:
    """Write a commented exercise file to edit: a starter, or a copy of `source`. Never overwrites."""
    path = Path(name) if Path(name).suffix in (".yaml", ".yml") else Path(f"{name}.yaml")
    if not Path(name).name.strip():
        raise GraderError("Give the new exercise a name, such as `grader new tides`.")
    starter = (BUILT_IN / "new-exercise.yaml").read_text(encoding="utf-8")
    text = starter
    if source is not None:
        original, data_file = locate(source), load_exercise(source).data.file
        text = decode(read_bytes(original), str(original))
        if data_file and original.parent.resolve() != path.parent.resolve():
            text = text.replace(data_file, (original.parent / data_file).resolve().as_posix())
        introduction, _, example = starter.rstrip().partition("\n\n")
        reminders = textwrap.indent(example, "# ")
        text = f"{introduction}\n\n{text.rstrip()}\n\n# For reference, the usual keys:\n#\n{reminders}\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(f"# yaml-language-server: $schema={SCHEMA.resolve().as_uri()}\n{text}")
    except FileExistsError as error:
        raise GraderError(f"{path}: already exists. Choose another name.") from error
    return path
