"""The pages and files that belong to one student."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grader.course.answers.boxes import AnswerBoxes
from grader.course.answers.forms import blank_form, part_labels
from grader.course.record import Enrolled, Record
from grader.course.results import Result
from grader.exercise import library
from grader.exercise.blueprint import Task
from grader.marking.boxes import box_for, with_options
from grader.render.html import Pages
from grader.render.problem import Presenter, Problem
from grader.render.solution import Solver, WorkedSolution


class Pack(NamedTuple):
    """One student's problems and their solutions, an exercise at a time."""

    enrolled: Enrolled
    problems: tuple[Problem, ...]
    solutions: tuple[WorkedSolution, ...]


class Documents:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.blueprints = record.blueprints()
        self.templates = self.blueprints[0].templates
        self.pages = Pages(self.templates)
        self.labels = dict(zip(record.parts, part_labels(record.parts), strict=True))
        self._boxes = [box_for(blueprint, task) for blueprint in self.blueprints for task in blueprint.tasks]
        self._presenters = [Presenter(blueprint) for blueprint in self.blueprints]
        self._solvers = [Solver(presenter) for presenter in self._presenters]

    def problems(self, students: Sequence[Enrolled]) -> Iterator[tuple[Problem, ...]]:
        by_exercise = zip(*(each.variants for each in students), strict=True)
        return zip(*map(Presenter.problems, self._presenters, by_exercise), strict=True)

    def packs(self, students: Sequence[Enrolled]) -> list[Pack]:
        by_exercise = list(zip(*(each.variants for each in students), strict=True))
        solutions = zip(*map(Solver.solutions, self._solvers, by_exercise), strict=True)
        return list(map(Pack, students, self.problems(students), solutions))

    def _heading(self, pack: Pack) -> dict[str, Any]:
        return {"title": self.record.title, "student": pack.enrolled.student, "problems": pack.problems}

    def sheet(self, pack: Pack) -> str:
        # The template is given no solution, so not even an instructor's own can leak one.
        sheet = self.pages.render(
            "sheet.html.j2", **self._heading(pack), instructions=self.record.instructions, labels=self.labels
        )
        questions = (question for variant in pack.enrolled.variants for question in variant.questions)
        boxes = zip(self.labels, map(with_options, self._boxes, questions), strict=True)
        return AnswerBoxes(tuple((*part, box) for part, box in boxes), self.record.decimal_mark).added_to(
            sheet
        )

    def solution(self, pack: Pack) -> str:
        return self.pages.render("solution.html.j2", **self._heading(pack), solutions=pack.solutions)

    def feedback(self, pack: Pack, result: Result) -> str:
        return self.pages.render(
            "feedback.html.j2",
            **self._heading(pack),
            solutions=pack.solutions,
            marks=result.by_exercise,
            points=result.points,
            # An override's reason is for staff and may name anybody, so the template never has it.
            changes=dict.fromkeys(self.record.dropped, ("dropped", ""))
            | {key: (each.kind, each.comment) for key, each in result.adjusted.items()},
            top_up=result.top_up,
            max_points=self.record.max_points,
        )

    def form(self, enrolled: Enrolled) -> str:
        return blank_form(enrolled.student, self._form_lines, self.record.title)

    @cached_property
    def _form_lines(self) -> list[tuple[str, str]]:
        several = len(self.blueprints) > 1
        return [
            (self.labels[blueprint.name, task.id], f"{number} " * several + self._described(task, place))
            for number, blueprint in enumerate(self.blueprints, 1)
            for place, task in enumerate(blueprint.tasks)
        ]

    def _described(self, task: Task, place: int) -> str:
        is_built_in = task.part.ask in self.templates.names("parts")
        name = library.entry(self.templates, task.part.ask).name if is_built_in else "see the sheet"
        letter = (
            chr(ord("a") + place % 26)
            if place < 26
            else chr(ord("a") + place // 26 - 1) + chr(ord("a") + place % 26)
        )
        return f"({letter}) {name}" + ("" if task.term else ": the letter of your choice")
