"""A QTI 2.1 test for OpenOlat and OPAL: a section for each exercise, and in it an item for each variant."""

from functools import lru_cache
from typing import BinaryIO, NamedTuple

from markupsafe import Markup

from grader.course.record import Record
from grader.exercise import markup
from grader.exercise.blueprint import Blueprint
from grader.exercise.variables import plain
from grader.export.boxes import gap_names, small_p
from grader.export.qti21_markup import as_qti
from grader.export.qti21_scoring import Scorer
from grader.export.qti_package import Package, file_stem, package_ident
from grader.export.question import Item, items, variant_line
from grader.export.targets import Exported, Options
from grader.marking.reasons import ROUNDED_TOO_EARLY, TOO_FEW_DIGITS

_STEPS = (
    "In OpenOlat, open Authoring > Import file and upload the zip. In OPAL, import it as a test resource.",
    "Add a Test element to the course and choose that resource.",
    "In the test's options, show results only after it closes: they include the worked solution.",
    "Do not open the questions in the platform's editor, which may drop their scoring when it saves.",
)


class _Written(NamedTuple):
    ident: str
    media: list[str]


def write(record: Record, file: BinaryIO, options: Options) -> Exported:
    ident, blueprints = package_ident(record), record.blueprints()
    sections = []
    with Package(file, blueprints[0].templates, markup.mathml) as package:
        for number, blueprint in enumerate(blueprints, 1):
            section = _Section(blueprint, package, f"{ident}_{number}")
            written = [section.add(item) for item in items(record, blueprint, options.progress)]
            sections.append((blueprint.exercise.title, written))
        about = {"ident": ident, "title": record.title, "sections": sections}
        instructions = record.instructions and _prose(package, record.instructions)
        package.add(
            "test.xml",
            "qti21/test.xml.j2",
            **about,
            instructions=instructions,
            points=plain(record.max_points),
        )
        package.add("imsmanifest.xml", "qti21/imsmanifest.xml.j2", **about)
    return Exported(_STEPS, _notes(blueprints))


def _prose(package: Package, markdown: str) -> Markup:
    template = "qti21/prose.html.j2"
    return as_qti(package.render(template, text=markdown), template)


class _Section:
    """Writes the items of one exercise."""

    def __init__(self, blueprint: Blueprint, package: Package, ident: str) -> None:
        self._blueprint, self._package, self._ident = blueprint, package, ident
        self._scorer = Scorer(blueprint)
        self._reason = lru_cache(maxsize=1024)(lambda markdown: _prose(package, markdown))

    def add(self, item: Item) -> _Written:
        package, variant = self._package, item.variant
        ident = f"{self._ident}_{variant.code}"
        body, media = package.with_media(self._body(item), file_stem(variant.exercise, variant.code))
        parts = self._scorer.of(variant)
        # Branches with the same reason share one piece of feedback.
        reasons = [list(dict.fromkeys(branch.reason for branch in part.branches)) for part in parts]
        solution = "quiz-solution.html.j2"
        package.add(
            f"{ident}.xml",
            "qti21/item.xml.j2",
            ident=ident,
            title=item.problem.title,
            variant_line=variant_line(variant.code),
            points=plain(round(item.problem.points, 9)),
            body=as_qti(body, "qti21/question.html.j2"),
            parts=parts,
            reasons=reasons,
            hints=[list(map(self._reason, own)) for own in reasons],
            solution=as_qti(package.render(solution, solution=item.solution), solution),
        )
        return _Written(ident, media)

    def _body(self, item: Item) -> str:
        blueprint = self._blueprint
        return self._package.render(
            "qti21/question.html.j2",
            problem=item.problem,
            gaps=[
                list(zip(gap_names(task.kind), responses, strict=True))
                for task, responses in zip(blueprint.tasks, self._scorer.responses, strict=True)
            ],
            figures=[question.figures for question in item.variant.questions],
            usual_figures=blueprint.exercise.figures,
            small_p=[task.is_p_value and small_p(blueprint.exercise.p_floor) for task in blueprint.tasks],
            links_data=blueprint.shows("table") and not blueprint.shows("file"),
        )


def _notes(blueprints: list[Blueprint]) -> tuple[str, ...]:
    notes = [
        "The platform draws a variant at random for each attempt, and gives no follow-through marks.",
        "This file is not for Canvas, Blackboard, Brightspace or ILIAS, which lose or refuse its scoring.",
    ]
    for blueprint in blueprints:
        for task in blueprint.tasks:
            unseen = [ROUNDED_TOO_EARLY] + [TOO_FEW_DIGITS] * (len(gap_names(task.kind)) > 1)
            if lost := [name for name in unseen if name in task.part.credit]:
                notes.append(f"{blueprint.name}, part {task.id}: gives no credit for {' or '.join(lost)}.")
    return tuple(notes)
