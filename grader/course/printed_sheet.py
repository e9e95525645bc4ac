"""What a printed sheet says, as values for `sheet.typ`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import structs

from grader.course.documents import Documents
from grader.course.record import Enrolled
from grader.errors import GraderError
from grader.render.html import points_text, with_minus
from grader.render.problem import Asked, Display, Problem
from grader.render.typst_markup import printed
from grader.render.typst_maths import formula

# A question this long may have to run over the end of a page.
LONG_QUESTION_LETTERS, LONG_QUESTION_LINES = 1_500, 20
PLOT_FONT = "Libertinus Serif"

Content = dict[str, Any]


class Sheets:
    """What `sheet.typ` is given. It is made from problems, which hold no key."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def contents(self, students: Sequence[Enrolled]) -> Iterator[Content]:
        record = self._documents.record
        for enrolled, own in zip(students, self._documents.problems(students), strict=True):
            yield {
                "paper": record.paper,
                "title": record.title,
                "instructions": printed(record.instructions),
                "student": {"id": enrolled.student.id, "name": enrolled.student.name},
                "problems": [self._problem(problem) for problem in own],
            }

    def _problem(self, problem: Problem) -> Content:
        try:
            return {
                "title": problem.title,
                "code": problem.code,
                "points": points_text(problem.points),
                "story": printed(problem.story),
                "model": printed(problem.model),
                "rule": printed(problem.rule) if problem.rule else None,
                "titles": (problem.x_title, problem.y_title),
                "displays": list(self._displays(problem.displays)),
                "parts": [self._part(problem, part) for part in problem.parts],
            }
        except GraderError as error:
            raise GraderError(f"{problem.name}: {error}") from error

    def _displays(self, displays: Sequence[Display]) -> Iterator[Content]:
        for kind, run in groupby(displays, lambda display: display.kind):
            if kind == "plot":
                yield {"kind": "plots", "plots": [self._plot(display) for display in run]}
                continue
            for display in run:
                if kind == "table":
                    yield {"kind": kind, "rows": [[with_minus(cell) for cell in row] for row in display.rows]}
                elif kind == "sums":
                    yield {"kind": kind, "sums": [formula(" = ".join(row)) for row in display.rows]}
                else:
                    yield {"kind": kind, "text": display.text.strip("\n")}

    def _plot(self, display: Display) -> Content:
        plot = display.plot
        assert plot
        # Text inside an SVG cannot mix scripts that need different fonts, so Typst sets the titles.
        untitled = structs.replace(plot, alt="", x_title=(), y_title=(), legend=())
        svg = self._documents.pages.render("plot.svg.j2", plot=untitled, font=PLOT_FONT)
        fields = ("alt", "width", "font_size", "x_title", "y_title", "legend")
        return {"svg": svg.strip()} | {field: getattr(plot, field) for field in fields}

    def _part(self, problem: Problem, part: Asked) -> Content:
        wording = "\n".join((part.text, *part.options))
        return {
            "label": self._documents.labels[problem.name, part.id],
            "kind": part.kind,
            "points": points_text(part.points),
            "text": printed(part.text),
            "how": printed(part.how),
            "options": [printed(option) for option in part.options],
            "is_long": len(wording) > LONG_QUESTION_LETTERS or wording.count("\n") > LONG_QUESTION_LINES,
        }
