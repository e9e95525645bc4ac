"""The built-in exercises, and new files that start from one."""

import json
import textwrap
from pathlib import Path

from msgspec import Struct

from grader.errors import GraderError
from grader.exercise.document import Document
from grader.exercise.json_schema import json_schema
from grader.exercise.loading import BANK, Source, built_in_names, load_exercise, locate
from grader.exercise.schema import ExerciseFile
from grader.exercise.templates import BUILT_IN
from grader.tables import decode, read_bytes

LEVELS = ("introductory", "intermediate", "advanced")
SCHEMA_FILE = ".grader-schema.json"
_SCHEMA_LINE = f"# yaml-language-server: $schema=./{SCHEMA_FILE}\n"


class Listing(Struct, frozen=True):
    name: str
    level: str
    topic: str
    minutes: int | None
    title: str


def list_exercises() -> list[Listing]:
    """The built-in exercises, easiest first."""
    listings = []
    for name in built_in_names():
        exercise = Document((BANK / f"{name}.yaml").read_bytes(), name).read(ExerciseFile)
        listings.append(Listing(name, exercise.level, exercise.topic, exercise.minutes, exercise.title))
    return sorted(listings, key=lambda each: (LEVELS.index(each.level), each.topic, each.name))


def new_exercise(name: Path | str, source: Source | None = None) -> Path:
    """Write a commented exercise file to edit: a starter, or a copy of `source`. Never overwrites one.

    The JSON Schema that gives editors completion is written beside it, as `.grader-schema.json`.
    """
    path = Path(name) if Path(name).suffix in (".yaml", ".yml") else Path(f"{name}.yaml")
    if not Path(name).name.strip():
        raise GraderError("Give the new exercise a name, such as `grader new tides`.")
    starter = (BUILT_IN / "new-exercise.yaml").read_text(encoding="utf-8")
    text = starter
    if source is not None:
        original, data_file = locate(source), load_exercise(source).data.file
        text = decode(read_bytes(original), str(original)).removeprefix(_SCHEMA_LINE)
        if data_file and original.parent.resolve() != path.parent.resolve():
            text = text.replace(data_file, (original.parent / data_file).resolve().as_posix())
        introduction, _, example = starter.rstrip().partition("\n\n")
        reminders = textwrap.indent(example, "# ")
        text = f"{introduction}\n\n{text.rstrip()}\n\n# For reference, the usual keys:\n#\n{reminders}\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(_SCHEMA_LINE + text)
    except FileExistsError as error:
        raise GraderError(f"{path}: already exists. Choose another name.") from error
    path.with_name(SCHEMA_FILE).write_text(json.dumps(json_schema()), encoding="utf-8")
    return path
