"""Shows how a filled answers.txt will be read, from the student's own folder. No key is involved."""

from pathlib import Path

from msgspec import Struct

from grader.course.answers.boxes import AnswerBoxes, boxes_in
from grader.course.answers.collecting import form_text
from grader.course.answers.folders import Upload
from grader.course.answers.forms import parse_form, part_labels
from grader.errors import GraderError
from grader.exercise.templates import Templates
from grader.marking.reading import Box, Reading, decimal_mark_of, read
from grader.render.text import Texts
from grader.tables import decode, read_bytes


class ReadLine(Struct, frozen=True):
    label: str
    typed: str
    box: Box
    reading: Reading


class Proofread(Struct, frozen=True):
    """`str` of this is the report for the student."""

    student: str
    lines: tuple[ReadLine, ...]
    problems: tuple[tuple[int, str], ...]
    """The number of each line that is not read or is overruled, and why."""

    @property
    def is_readable(self) -> bool:
        """Blank answers are readable."""
        return not self.problems and all(line.reading.status in ("value", "blank") for line in self.lines)

    def __str__(self) -> str:
        return Texts(Templates()).render("practice/proofread.txt.j2", report=self).rstrip()


def proofread(form: Path | str = "answers.txt", sheet: Path | str | None = None) -> Proofread:
    """Read a form, or the one in a folder, as marking will. `sheet` is the sheet.html, if not beside it."""
    path = Path(form) / "answers.txt" if Path(form).is_dir() else Path(form)
    content = read_bytes(path)
    text = form_text(Upload(source=str(path), path=(path.name,), size=len(content), read=lambda: content))
    boxes = _boxes(Path(sheet) if sheet else path.with_name("sheet.html"))
    parts = [(exercise, part) for exercise, part, _ in boxes.parts]
    filled, labels = parse_form(text, parts), part_labels(parts)
    if not filled.has_labels:
        raise GraderError(
            f"{path}: has no line such as '{labels[0]}: ...'. Fill in the answers.txt that you were given."
        )
    entries = [(filled.answers[f"{exercise}.{part}"], box) for exercise, part, box in boxes.parts]
    mark = boxes.decimal_mark or decimal_mark_of(entries)
    lines = (
        ReadLine(label, typed, box, read(typed, box, mark))
        for label, (typed, box) in zip(labels, entries, strict=True)
    )
    return Proofread(filled.student, tuple(lines), filled.problems)


def _boxes(sheet: Path) -> AnswerBoxes:
    advice = "Put the sheet.html that you were given beside your answers, or name it with --sheet."
    if not sheet.is_file():
        raise GraderError(f"{sheet}: is missing, and it says what kind of answer each part takes. {advice}")
    if not (boxes := boxes_in(decode(read_bytes(sheet), str(sheet)))):
        raise GraderError(f"{sheet}: does not describe any answer boxes. {advice}")
    return boxes
