"""Moodle XML: a category for each exercise, and in it a cloze question for each variant."""

from typing import BinaryIO

from markupsafe import Markup

from grader.course.record import Record
from grader.exercise.blueprint import Blueprint
from grader.exercise.wording import Writer
from grader.export import moodle_text
from grader.export.boxes import GAP, gap_names, small_p, with_gaps
from grader.export.moodle_gaps import Gaps
from grader.export.moodle_text import inert, text_element, with_files
from grader.export.question import Item, variant_line, write_items
from grader.export.targets import Exported, Options
from grader.marking.reasons import ROUNDED_TOO_EARLY
from grader.render.html import Pages, points_text

_TEMPLATE = "moodle/question.html.j2"
_LONGEST_NAME = 200


def write(record: Record, file: BinaryIO, options: Options) -> Exported:
    blueprints = record.blueprints()
    pages = Pages(blueprints[0].templates, moodle_text.maths)
    # Importing never replaces a question, so another build's variants must not land in the same category.
    home = f"{record.title[:_LONGEST_NAME]} ({record.students[0].variants[0].code})"
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
    for blueprint in blueprints:
        file.write(_category(home, blueprint.name[:_LONGEST_NAME]).encode())
        write_items(record, blueprint, _Questions(blueprint, pages).xml, file, options.progress)
    file.write(b"</quiz>\n")
    return Exported(_steps(home, blueprints), _notes(record, blueprints))


def _category(*levels: str) -> str:
    # With no `$course$` before it, the path stays in the question bank that the teacher chose.
    path = "/".join(level.replace("/", "//") for level in ("top", *levels))
    return f'<question type="category"><category>{text_element(path)}</category></question>\n'


class _Questions:
    """Writes the questions of one exercise."""

    def __init__(self, blueprint: Blueprint, pages: Pages) -> None:
        self._blueprint, self._pages = blueprint, pages
        self._gaps = Gaps(blueprint, pages.environment.filters["inline"])
        self._how = Writer(blueprint, blueprint.templates.source("how.md.j2") or "")
        self._shared = {
            "gap": Markup(GAP),
            "gap_names": [gap_names(task.kind) for task in blueprint.tasks],
            "small_p": [task.is_p_value and small_p(blueprint.exercise.p_floor) for task in blueprint.tasks],
            "has_numbers": any(task.term for task in blueprint.tasks),
            "shows_table": blueprint.shows("table"),
            "shows_file": blueprint.shows("file"),
        }

    def xml(self, item: Item) -> str:
        variant = item.variant
        context = self._shared | {"problem": item.problem}
        stem, stem_files = with_files(
            self._pages.render(
                _TEMPLATE,
                **context,
                how=[self._extra_figures(question.figures) for question in variant.questions],
            )
        )
        feedback, feedback_files = with_files(
            self._pages.render("moodle/solution.html.j2", **context, solution=item.solution)
        )
        stem = with_gaps(inert(stem), self._gaps.of(item), variant.exercise, _TEMPLATE)
        text = f"<p>{variant_line(variant.code)}</p>\n{stem}"
        return (
            f'<question type="cloze"><name>{text_element(f"{variant.exercise} {variant.code}")}</name>\n'
            f'<questiontext format="html">{text_element(text)}{stem_files}</questiontext>\n'
            f'<generalfeedback format="html">{text_element(inert(feedback))}{feedback_files}'
            f"</generalfeedback>\n<penalty>0</penalty><idnumber>{variant.code}</idnumber></question>\n"
        )

    def _extra_figures(self, figures: int) -> str:
        """The sheet's advice on figures, without its ways of typing that Moodle cannot read."""
        extra = figures if figures > self._blueprint.exercise.figures else 0
        return self._how({"kind": "number", "extra_figures": extra, "p_floor": 0})


def _steps(home: str, blueprints: list[Blueprint]) -> tuple[str, ...]:
    marks = ", ".join(
        f"{points_text(sum(task.part.points for task in each.tasks))} for {each.name}" for each in blueprints
    )
    return (
        "In the course, open Question bank > Import. Choose 'Moodle XML format' and upload the file.",
        f"In a quiz, Add > a random question, once from each category under '{home}'.",
        f"Set each question's maximum mark, which starts as 1: {marks}.",
        "In the quiz's review options, hold back general feedback and the right answer until it closes.",
        "For follow-through marks and the class report: Results > Responses, tick 'question text', "
        "download as CSV, and give that file to `grader grade`.",
    )


def _notes(record: Record, blueprints: list[Blueprint]) -> tuple[str, ...]:
    tasks = [task for blueprint in blueprints for task in blueprint.tasks]
    notes = ["Moodle draws a variant at random for each attempt, and gives no follow-through marks."]
    if any(len(gap_names(task.kind)) > 1 for task in tasks):
        notes.append("Moodle marks the two boxes of an interval or equation separately, each for half.")
    if any(ROUNDED_TOO_EARLY in task.part.credit for task in tasks):
        notes.append(f"Moodle cannot recognise {ROUNDED_TOO_EARLY}, so it gives no credit for that.")
    if record.instructions:
        notes.append(
            "The problem set's instructions are not in the file. Put them in the quiz's description."
        )
    return tuple(notes)
