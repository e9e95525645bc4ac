"""Marks one Gradescope submission, inside the container.

Students can submit again and again. So by default, all that they see before publication is made from
`read_submission`, which never looks at the key.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from grader.course.answers.forms import Form, part_labels
from grader.course.people.identity import Matcher
from grader.course.record import Enrolled, Record, Stored
from grader.course.results import Result, mark_class, read_submission
from grader.course.submission import Submission
from grader.errors import GraderError
from grader.exercise.templates import Templates
from grader.export.autograder_input import UNMARKED, Earlier, HandedIn, Metadata, handed_in
from grader.render.problem import Presenter
from grader.render.solution import Solver
from grader.render.text import Texts

ASSIGNMENT = "assignment.json"

Json = dict[str, Any]


class Assignment(Stored, frozen=True, kw_only=True):
    record: Record
    attempts: int | None = None


def autograde(root: Path | str) -> None:
    """Mark the submission in a folder laid out as Gradescope's /autograder, and write its results.json."""
    root = Path(root)
    assignment = _load(root / "source" / ASSIGNMENT, Assignment)
    metadata = _load(root / "submission_metadata.json", Metadata)
    results = _Autograder(assignment).results(
        metadata, handed_in(root / "submission", assignment.record.parts)
    )
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, allow_nan=False), encoding="utf-8")


def _load(path: Path, kind: type[Any]) -> Any:
    try:
        # Gradescope writes some numbers as strings.
        return msgspec.json.decode(path.read_bytes(), type=kind, strict=False)
    except msgspec.DecodeError as error:
        raise GraderError(f"{path}: cannot be read ({error}). Export the assignment again.") from error


class _Autograder:
    def __init__(self, assignment: Assignment) -> None:
        self._record, self._attempts = assignment.record, assignment.attempts
        self._texts = Texts(Templates(self._record.templates))
        self._labels = part_labels(self._record.parts)
        self._matcher = Matcher(each.student for each in self._record.students)

    def results(self, metadata: Metadata, files: HandedIn) -> Json:
        users, earlier = metadata.users or (), metadata.earlier
        members = [user.among(self._matcher) for user in users]
        group = [each for each in self._record.students if each.student in members]
        form = next(iter(files.forms.values())) if len(files.forms) == 1 else None
        named = self._matcher.find_identifier(form.student).student if form else None
        unmarked = max((each.unmarked for each in earlier), default=0)
        used = len(earlier) - unmarked
        facts: Json = {
            "unknown": [user.email or "" for user, member in zip(users, members, strict=True) if not member],
            "files": files,
            "attempts": self._attempts,
            "used": used,
            "max_points": self._record.max_points,
        }
        if not group:
            trial = [
                self._trial(each, form) for each in self._record.students if form and each.student == named
            ]
            return self._report("unknown" if users else "test-run", facts, trial, unmarked + 1, score=0)
        # The form may choose among the members whom Gradescope names, and among nobody else.
        enrolled = next((each for each in group if each.student == named), group[0])
        if self._attempts and used >= self._attempts:
            score = earlier[-1].score or 0
            tests = _marks_kept(earlier[-1]) + self._solutions(enrolled)
            return self._report("no-attempts", facts | {"points": score}, tests, unmarked + 1, score=score)
        if not form:
            return self._report("no-form", facts, self._solutions(enrolled), unmarked + 1, score=0)
        result = self._marked(enrolled, form)
        facts |= {
            "student": enrolled.student.id,
            "codes": [variant.code for variant in enrolled.variants],
            "is_group": len(users) > 1,
            "names_another": bool(form.student) and named != enrolled.student,
            "form": form,
        }
        if self._attempts:
            facts["points"] = result.points
        tests = [self._readings(result), *self._marks(result), *self._solutions(enrolled)]
        return self._report("marked", facts, tests, unmarked)

    def _report(self, outcome: str, facts: Json, tests: Sequence[Json], unmarked: int, **top: float) -> Json:
        return {
            **top,
            "output": self._texts.render("gradescope/summary.txt.j2", outcome=outcome, **facts).strip(),
            # Gradescope's default here is HTML, in which `p < 0.05` and students' own text would be markup.
            "output_format": "text",
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "extra_data": {UNMARKED: unmarked},
            "tests": list(tests),
        }

    def _test(
        self, template: str, visibility: str, score: float = 0, most: float = 0, **context: Any
    ) -> Json:
        """The template's first line is the test's name."""
        name, _, output = self._texts.render(f"gradescope/{template}.txt.j2", **context).partition("\n")
        return {
            "name": name,
            "output": output.strip("\n"),
            "output_format": "text",
            "visibility": visibility,
            "score": round(score, 9),
            "max_score": round(most, 9),
        }

    def _marked(self, enrolled: Enrolled, form: Form) -> Result:
        submission = Submission(enrolled.student.id, form.answers, "")
        return mark_class(structs.replace(self._record, students=(enrolled,)), [submission])[0]

    def _readings(self, result: Result) -> Json:
        by_exercise = read_submission(self._record, result.enrolled, result.submission)
        readings = [reading for own in by_exercise for reading in own]
        rows = list(zip(self._labels, result.submission.answers.values(), readings, strict=True))
        status = "passed" if all(reading.status == "value" for reading in readings) else "failed"
        return self._test("readings", "visible", rows=rows) | {"status": status}

    def _marks(self, result: Result) -> list[Json]:
        visibility = "visible" if self._attempts else "after_published"
        return [
            self._test("mark", visibility, mark.points, mark.max_points, label=label, mark=mark)
            for label, mark in zip(self._labels, result.marks, strict=True)
        ]

    def _solutions(self, enrolled: Enrolled) -> list[Json]:
        tests = []
        for blueprint, variant in zip(self._record.blueprints(), enrolled.variants, strict=True):
            presenter = Presenter(blueprint)
            (problem,), (solution,) = presenter.problems([variant]), Solver(presenter).solutions([variant])
            tests.append(self._test("solution", "after_published", problem=problem, solution=solution))
        return tests

    def _trial(self, enrolled: Enrolled, form: Form) -> Json:
        """For an instructor who tries a student's form. It earns nothing, and only staff ever see it."""
        result = self._marked(enrolled, form)
        rows = list(zip(self._labels, result.marks, strict=True))
        return self._test("trial", "hidden", result=result, rows=rows, max_points=self._record.max_points)


def _marks_kept(last: Earlier) -> list[Json]:
    return [test for test in (last.results or {}).get("tests") or () if test.get("max_score")]
