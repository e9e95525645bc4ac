"""A Canvas quiz (QTI 1.2): a group for each exercise, from which a student draws one variant.

Groups draw independently and a numerical question has one box. So to keep all parts on one data set,
a variant is a single question with a blank for each number.
"""

import re
from collections.abc import Sequence
from itertools import count
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from markupsafe import Markup, escape
from msgspec import structs

from grader.course.record import Record
from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint
from grader.exercise.variables import plain
from grader.export import moodle_text
from grader.export.boxes import GAP, gap_names, with_gaps
from grader.export.canvas_answers import Answers, Blank
from grader.export.qti_package import Package, file_stem, package_ident
from grader.export.question import Item, items, variant_line
from grader.export.targets import Exported, Options
from grader.marking.reasons import Reasons

# Canvas replaces a longer stem with a notice. It counts after rewriting each link to a file.
STEM_LIMIT = 16_384
ROOM_FOR_A_LINK = 300

BLANKS, NUMERICAL, CHOICE = "fill_in_multiple_blanks", "numerical", "multiple_choice"

# Authors' text is escaped, so only a template can write this.
_CONTENTS = "<contents>"
_TEMPLATE = "canvas/question.html.j2"
_LIKE_A_BLANK = re.compile(r"\[(?=p\d+\])")
# Canvas drops stylesheets, and keeps these attributes.
_DATA_TABLE = (
    '<table border="1" cellpadding="4" style="display: inline-table; margin-right: 1em; text-align: right" '
)
_LABEL = (
    '<response_label ident="{}"><material><mattext texttype="text/plain">{}</mattext></material>'
    "</response_label>"
)


def write(record: Record, file: BinaryIO, options: Options) -> Exported:
    ident, blueprints = package_ident(record), record.blueprints()
    media: list[str] = []
    groups = []
    with Package(file, blueprints[0].templates, _maths) as package, TemporaryFile() as quiz:
        about = {"ident": ident, "title": record.title}
        head, tail = package.render("canvas/quiz.xml.j2", **about, contents=Markup(_CONTENTS)).split(
            _CONTENTS
        )
        quiz.write(head.encode())
        for place, blueprint in enumerate(blueprints):
            groups.append(group := _Group(record, blueprint, place, package, f"{ident}_{place + 1}"))
            start, end = group.frame()
            quiz.write(start.encode())
            for item in items(record, blueprint, options.progress, exact_typing=group.kind == BLANKS):
                quiz.write(group.xml(item, media).encode())
            quiz.write(end.encode())
        quiz.write(tail.encode())
        package.archive.copy(f"{ident}/{ident}.xml", quiz)
        # Canvas ignores these settings unless their folder is named after the quiz.
        package.add(
            f"{ident}/assessment_meta.xml",
            "canvas/assessment_meta.xml.j2",
            **about,
            instructions=record.instructions,
            points=plain(record.max_points),
        )
        package.add("imsmanifest.xml", "canvas/imsmanifest.xml.j2", **about, media=media)
    return Exported(_STEPS, _notes(groups))


def _maths(latex: str, is_display: bool) -> str:
    return moodle_text.maths(_LIKE_A_BLANK.sub("[ ", latex), is_display)


class _Group:
    """Writes the questions of one exercise."""

    def __init__(
        self, record: Record, blueprint: Blueprint, place: int, package: Package, ident: str
    ) -> None:
        self.blueprint, self._package, self._ident = blueprint, package, ident
        self._answers, self._reasons = Answers(blueprint), Reasons(blueprint)
        self._points = plain(round(sum(task.part.points for task in blueprint.tasks), 9))
        self.gaps = [gap_names(task.kind) for task in blueprint.tasks]
        self.tables_left_out = 0
        task = blueprint.tasks[0]
        questions = (each.variants[place].questions[0] for each in record.students)
        # One kind for all variants, or the kind would tell a student how small their answer is.
        if self.gaps != [("",)]:
            self.kind = BLANKS
        elif not task.term:
            self.kind = CHOICE
        else:
            self.kind = NUMERICAL if all(self._answers.fits_numerical(task, q) for q in questions) else BLANKS

    def frame(self) -> list[str]:
        title = self.blueprint.exercise.title
        return self._package.render(
            "canvas/group.xml.j2",
            ident=self._ident,
            title=title,
            points=self._points,
            contents=Markup(_CONTENTS),
        ).split(_CONTENTS)

    def xml(self, item: Item, media: list[str]) -> str:
        """The question. Its files are added to the package, and their names to `media`."""
        variant, tasks = item.variant, self.blueprint.tasks
        task, question = tasks[0], variant.questions[0]
        blanks: list[list[Blank]] = [[]]
        answers: dict[str, Any]
        if self.kind == BLANKS:
            blanks = [
                self._answers.blanks(*pair, variant) for pair in zip(tasks, variant.questions, strict=True)
            ]
            answers = {"blanks": _labelled([blank for own in blanks for blank in own])}
        elif self.kind == NUMERICAL:
            answers = {"ranges": self._answers.ranges(task, question)}
        else:
            hints = (self._reasons.option_hint(task, index) for index in question.order)
            answers = {
                "options": list(zip(question.options, hints, strict=True)),
                "key": int(question.key[0]),
            }
        stem, files = self._package.with_media(
            self._stem(item, blanks), file_stem(variant.exercise, variant.code)
        )
        media += files
        return self._package.render(
            "canvas/item.xml.j2",
            ident=f"{self._ident}_{variant.code}",
            title=f"{variant.exercise} {variant.code}",
            kind=self.kind,
            points=self._points,
            stem=str(stem),
            solution=self._package.render("quiz-solution.html.j2", solution=item.solution),
            **answers,
        )

    def _stem(self, item: Item, blanks: Sequence[Sequence[Blank]]) -> str:
        """With the table of data if there is room for it. The file of data is there either way."""
        problem = item.problem
        for has_table in (True, False):
            displays = tuple(each for each in problem.displays if has_table or each.kind != "table")
            stem = self._page(item._replace(problem=structs.replace(problem, displays=displays)), blanks)
            if (length := self._package.length_with_links(stem, ROOM_FOR_A_LINK)) <= STEM_LIMIT:
                self.tables_left_out += not has_table
                return stem
        raise GraderError(
            f"{problem.name}: a question is {length:,} characters long, and Canvas shows at most "
            f"{STEM_LIMIT:,}. Shorten the story, or split the parts between two exercises."
        )

    def _page(self, item: Item, blanks: Sequence[Sequence[Blank]]) -> str:
        blueprint = self.blueprint
        page = self._package.render(
            _TEMPLATE,
            problem=item.problem,
            kind=self.kind,
            gap=Markup(GAP),
            blanks=[list(zip(*pair, strict=False)) for pair in zip(self.gaps, blanks, strict=True)],
            figures=[question.figures for question in item.variant.questions],
            usual_figures=blueprint.exercise.figures,
            p_floors=[task.is_p_value and plain(blueprint.exercise.p_floor) for task in blueprint.tasks],
            links_data=blueprint.shows("table") and not blueprint.shows("file"),
        )
        # Only the first [p1] becomes a box, so an author's own is broken by an invisible character.
        page = _LIKE_A_BLANK.sub("[\u2060", page).replace("<table ", _DATA_TABLE)
        gaps = [f"[p{number + 1}]" for number in range(sum(map(len, blanks)))]
        return f"<p>{variant_line(item.variant.code)}</p>\n{with_gaps(page, gaps, blueprint.name, _TEMPLATE)}"


def _labelled(blanks: Sequence[Blank]) -> list[tuple[int, Markup]]:
    """For each blank, its key's ident and its labels. A sandboxed loop over so many would be slow."""
    idents, labelled = count(1001), []
    for blank in blanks:
        labels = list(zip(blank.texts, idents, strict=False))
        labelled.append((labels[0][1], Markup("".join(_LABEL.format(n, escape(text)) for text, n in labels))))
    return labelled


_STEPS = (
    "In the course, open Settings > Import Course Content. Choose 'QTI .zip file' and upload the file. "
    "Leave the box for New Quizzes unticked.",
    "Open the new quiz under Quizzes, preview it, set its dates and publish it.",
    "After it closes, tick 'Let Students See Their Quiz Responses' to show the worked solutions.",
    "For follow-through marks and the class report: Quiz Statistics > Student Analysis, "
    "and give that file to `grader grade`.",
)


def _notes(groups: Sequence[_Group]) -> tuple[str, ...]:
    notes = ["Canvas draws a variant at random for each attempt, and gives no follow-through marks."]
    with_blanks = [group for group in groups if group.kind == BLANKS]
    if with_blanks:
        notes.append(
            "Canvas compares blanks as text, so each one says how to round. It gives no hints for them."
        )
    if any(len(names) > 1 for group in groups for names in group.gaps):
        notes.append(
            "Canvas marks the two blanks of an interval or equation separately, "
            "so an interval of slightly the wrong width can pass."
        )
    for group in groups:
        name, parts = group.blueprint.name, [task.part for task in group.blueprint.tasks]
        if len({part.points / len(names) for part, names in zip(parts, group.gaps, strict=True)}) > 1:
            notes.append(f"{name}: Canvas shares the points equally among the blanks, not as the parts do.")
        if credited := [part.id for part in parts if part.credit]:
            notes.append(f"{name}: Canvas gives no partial credit for mistakes in {', '.join(credited)}.")
        if group.kind == BLANKS and group.gaps == [("",)]:
            notes.append(f"{name}: is asked as a blank, as a numerical question keeps only 4 decimals.")
        if group.tables_left_out:
            notes.append(f"{name}: the table is too long for Canvas, so students get the data as a file.")
    return tuple(notes)
