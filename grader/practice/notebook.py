"""A practice problem as a Python object, which displays itself in Jupyter and prints as text elsewhere."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.loading import Source, load_exercise
from grader.exercise.wording import line_latex
from grader.marking.marks import Mark
from grader.practice.attempt import Review
from grader.practice.drill import Drill, Posed
from grader.regression.samples import Array
from grader.render.text import Texts


@dataclass(frozen=True, repr=False, eq=False)
class Shown:
    """Something to display: as HTML in a notebook, and as text elsewhere."""

    review: Review
    topic: str
    parts: tuple[str, ...] = ()

    def _context(self) -> dict[str, Any]:
        review = self.review
        return {"topic": self.topic, "review": review, "parts": list(map(review.part, self.parts))}

    def _repr_html_(self) -> str:
        return self.review.posed.drill.pages.render("practice/notebook.html.j2", **self._context())

    def __repr__(self) -> str:
        texts = Texts(self.review.posed.drill.blueprint.templates)
        return texts.render("practice/notebook.txt.j2", **self._context()).strip("\n")


class Verdicts(Shown, Mapping[str, Mark]):
    """The mark for each part that was checked, by its id."""

    def __getitem__(self, part: str) -> Mark:
        if part not in self.parts or not (mark := self.review.part(part).mark):
            raise KeyError(part)
        return mark

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def __bool__(self) -> bool:
        """Whether every one is correct, so that `assert problem.check(...)` means what it says."""
        return all(mark.verdict == "correct" for mark in self.values())


class PracticeProblem:
    """Remembers the answers checked so far, so that later parts can follow through from them."""

    def __init__(self, posed: Posed) -> None:
        self._review = Review(posed)
        self.number = posed.number
        """With the exercise's name, this gives the same problem again, here or on the server."""
        self.parts = tuple(asked.id for asked in posed.problem.parts)
        """The ids that `check` and `hint` take."""
        blueprint = posed.drill.blueprint
        x, y = blueprint.data_of(posed.variant)
        self.x: Array = np.array(x)
        self.y: Array = np.array(y)
        self.data = {blueprint.x.name: self.x, blueprint.y.name: self.y}
        """The columns as printed, by name: ready for `pandas.DataFrame(problem.data)`."""

    def check(self, /, *unnamed: object, **answers: object) -> Verdicts:
        """Mark numbers or text. An interval is `(lower, upper)`, and a line `(intercept, slope)`."""
        if unnamed or not answers:
            raise GraderError(f"Give each answer under its part's name, as in check({self.parts[0]}=...).")
        review = self._review
        tasks = review.posed.drill.blueprint.tasks
        self._review = review.checking(
            {part: _as_text(tasks[review.place_of(part)], answer) for part, answer in answers.items()}
        )
        return Verdicts(self._review, "marks", tuple(answers))

    def hint(self, part: str) -> Shown:
        """The formula; when asked again, the working."""
        self._review = self._review.with_hint(part)
        return Shown(self._review, "help", (part,))

    def solution(self) -> Shown:
        """All the working, and your line against the true one."""
        return Shown(self._review.with_working(), "solution", self.parts)

    def another(self) -> "PracticeProblem":
        """The same exercise with new data."""
        return PracticeProblem(self._review.posed.drill.another())

    def _repr_html_(self) -> str:
        return Shown(self._review, "problem", self.parts)._repr_html_()

    def __repr__(self) -> str:
        return repr(Shown(self._review, "problem", self.parts))


def problem(exercise: Source, number: int | None = None) -> PracticeProblem:
    """A practice problem from a built-in exercise or a file. Without a `number`, a new one each time."""
    drill = Drill(Blueprint(load_exercise(exercise)))
    return PracticeProblem(drill.another() if number is None else drill.problem(number))


def _as_text(task: Task, answer: object) -> str:
    if isinstance(answer, str) or answer is None:
        return answer or ""
    try:
        numbers = np.asarray(answer, dtype=float).ravel().tolist()
    except (TypeError, ValueError, OverflowError):
        numbers = []
    pair = {"interval": "(lower, upper)", "equation": "(intercept, slope)"}.get(task.kind)
    if len(numbers) != (2 if pair else 1) or not task.term:
        wanted = pair or ("one number" if task.term else "the letter of an option, such as 'A'")
        raise GraderError(f"{task.id} takes {wanted}, not {repr(answer)[:60]}.")
    # `1 - cdf` is exactly 0 for any p below the machine epsilon, which R prints like this.
    if task.is_p_value and numbers == [0]:
        return "<2e-16"
    texts = [f"{number:.12g}" for number in numbers]
    if task.kind == "equation":
        return f"y = {line_latex(*texts)}"
    return f"({', '.join(texts)})" if pair else texts[0]
