"""Why one student got each mark: all that is needed to settle a dispute."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.course.answers.forms import PartIndex
from grader.course.decisions import Decisions, Override, PastRegrade, key_of
from grader.course.folder import Folder
from grader.course.lookup import find_part, find_student
from grader.course.people.roster import Student
from grader.course.quiz_class import as_sat
from grader.course.record import Record
from grader.course.results import Result, mark_student, newest
from grader.course.submission import Submission
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.schema import Tolerance
from grader.exercise.templates import Templates
from grader.exercise.variant import Ends, Question
from grader.marking.bands import accepted, answered_before
from grader.marking.marks import Mark
from grader.render.notation import in_symbols
from grader.render.problem import Presenter
from grader.render.solution import as_typed
from grader.render.text import Texts
from grader.tables import printable


class Basis(Struct, frozen=True):
    """Where a band comes from."""

    figures: int
    usual_figures: int
    """The sheet's rule, which a part can ask to exceed."""
    tolerance: Tolerance | None
    """The instructor's own, which replaces the band that the rest of this describes."""
    derived: tuple[Ends, ...]
    routes: tuple[str, ...]
    """In LaTeX, each formula that the band covers: for the answer, then for the steps towards it."""
    is_printed: bool
    by_software: bool
    is_exact: bool


class ExplainedPart(Struct, frozen=True):
    label: str
    kind: str
    question: str
    """Markdown, like the options."""
    options: tuple[str, ...]
    mark: Mark
    automatic_points: float
    change: Literal["", "override", "kept", "dropped"]
    answer: str
    """The right answer, as a student would type it."""
    key: tuple[float, ...]
    band: tuple[Ends, ...]
    """A range for each number. An interval's are its two ends, then its centre and half-width."""
    basis: Basis | None
    """None for a choice."""
    p_floor: float | None
    overrides: tuple[Override, ...]
    """The whole history, oldest first. The last is in force if `change` says so."""


class ExplainedExercise(Struct, frozen=True):
    title: str
    code: str
    rule: str
    """The rule on rounding, as on the sheet, in Markdown."""
    parts: tuple[ExplainedPart, ...]


class Explanation(Struct, frozen=True):
    student: Student
    title: str
    points: float | None
    """None for a student with no submission."""
    max_points: float
    top_up: float
    counting: Submission | None
    others: tuple[Submission, ...]
    """Submissions that do not count, in the order received."""
    exercises: tuple[ExplainedExercise, ...]
    regrades: tuple[PastRegrade, ...]


def explanation(
    record: Record,
    received: Sequence[Submission],
    decisions: Decisions,
    student: str,
    part: str | None = None,
) -> Explanation:
    """As `explain`, on plain values."""
    enrolled, only = find_student(as_sat(record, received), student), part and find_part(record, part)
    who = enrolled.student
    own = [each for each in received if each.student == who.id]
    counting, result = newest(own).get(who.id), mark_student(record, enrolled, own, decisions)
    exercises = []
    for blueprint, variant, marks in zip(
        record.blueprints(), enrolled.variants, result.by_exercise, strict=True
    ):
        if parts := tuple(
            _part(record, decisions, result, blueprint, task, question, mark)
            for task, question, mark in zip(blueprint.tasks, variant.questions, marks, strict=True)
            if not only or only == key_of(mark)
        ):
            (problem,) = Presenter(blueprint).problems([variant])
            exercises.append(ExplainedExercise(problem.title, problem.code, str(problem.rule), parts))
    return Explanation(
        student=who,
        title=record.title,
        points=result.points if counting or who.id in decisions.standing else None,
        max_points=record.max_points,
        top_up=result.top_up,
        counting=counting,
        others=tuple(each for each in own if each is not counting),
        exercises=tuple(exercises),
        regrades=decisions.regrades,
    )


def _part(
    record: Record,
    decisions: Decisions,
    result: Result,
    blueprint: Blueprint,
    task: Task,
    question: Question,
    mark: Mark,
) -> ExplainedPart:
    key = key_of(mark)
    adjusted = result.adjusted.get(key)
    return ExplainedPart(
        label=PartIndex(record.parts).labels[key],
        kind=task.kind,
        question=question.text,
        options=question.options,
        mark=mark,
        automatic_points=adjusted.automatic if adjusted else mark.points,
        change=adjusted.kind if adjusted else "dropped" if key in record.dropped else "",
        answer=as_typed(blueprint, task, question),
        key=question.key,
        band=accepted(task.part, question),
        basis=_basis(blueprint, task, question),
        p_floor=blueprint.exercise.p_floor if task.is_p_value else None,
        overrides=tuple(
            each for each in decisions.overrides if (each.student, each.part) == (result.student.id, key)
        ),
    )


def _basis(blueprint: Blueprint, task: Task, question: Question) -> Basis | None:
    if not task.term:
        return None
    table, routes, terms = blueprint.table, blueprint.routes, blueprint.needed_by(task)
    answered = answered_before(blueprint, task)
    steps, formulas = [routes.derivation(term, answered) for term in terms], []
    # Earlier answers are explained under their own parts, and software hides its steps.
    seen = {*terms, *blueprint.reported[:answered]}
    for step in steps:
        for route, sources in step.steps:
            if not route.formula.is_condition:
                right = in_symbols(route.formula, lambda name: table[name].symbol)
                formulas.append(f"{table[step.term.name].symbol} = {right}")
            for source in () if routes.given.software else sources:
                if source.term not in seen and not table[source.term.name].never_rounded:
                    seen.add(source.term)
                    steps.append(source)
    return Basis(
        figures=question.figures,
        usual_figures=blueprint.exercise.figures,
        tolerance=task.part.tolerance,
        derived=question.band,
        routes=tuple(dict.fromkeys(formulas)),
        is_printed=all(map(routes.is_printed, terms)),
        by_software=routes.given.software,
        is_exact=table[task.term.name].never_rounded,
    )


def explain(folder: Path | str, student: str, part: str | None = None) -> Explanation:
    """For each part, or just one: what was typed, how it was read, the band and its source, and the reason.

    `student` is an id, an email or a name. Nothing is written.
    """
    with Folder.open(folder) as opened:
        return explanation(opened.record(), opened.submissions().received, opened.decisions(), student, part)


def explanation_text(explained: Explanation, templates: Templates | None = None) -> str:
    """For a terminal or an email."""
    texts = Texts(templates or Templates())
    texts.environment.filters |= {"printable": printable}
    return texts.render("explain.txt.j2", it=explained)


def explain_in_words(folder: Path | str, student: str, part: str | None = None) -> str:
    """`explain` as text, in the assignment's own templates."""
    with Folder.open(folder) as opened:
        record = opened.record()
        explained = explanation(record, opened.submissions().received, opened.decisions(), student, part)
    return explanation_text(explained, Templates(record.templates))
