"""Exercise generator and fair auto-grader for simple linear regression. docs/python.md shows its use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.audit.report import check as check
    from grader.course.building import build as build
    from grader.course.delivery.delivering import write_gradebook as write_gradebook
    from grader.course.delivery.delivering import write_handout as write_handout
    from grader.course.demo import demo as demo
    from grader.course.explaining import explain as explain
    from grader.course.explaining import explain_in_words as explain_in_words
    from grader.course.grading import grade as grade
    from grader.course.overriding import override as override
    from grader.course.people.roster import Student as Student
    from grader.course.previewing import preview as preview
    from grader.course.regrading import regrade as regrade
    from grader.course.removing import remove as remove
    from grader.errors import GraderError as GraderError
    from grader.exercise.bank import list_exercises as list_exercises
    from grader.exercise.bank import new_exercise as new_exercise
    from grader.exercise.questions import list_questions as list_questions
    from grader.export.autograder import autograde as autograde
    from grader.export.targets import export_to as export_to
    from grader.practice.notebook import problem as problem
    from grader.practice.proofreading import proofread as proofread
    from grader.practice.terminal import practise as practise
    from grader.regression.solver import solve as solve
    from grader.solving import r_output as r_output
    from grader.solving import solve_file as solve_file
    from grader.web.server import serve as serve
    from grader.web.starting import administration as administration

# Each name is imported when first used, so that a command loads only what it needs.
_HOMES = {
    "GraderError": "errors",
    "Student": "course.people.roster",
    "administration": "web.starting",
    "autograde": "export.autograder",
    "build": "course.building",
    "check": "audit.report",
    "demo": "course.demo",
    "explain": "course.explaining",
    "explain_in_words": "course.explaining",
    "export_to": "export.targets",
    "grade": "course.grading",
    "list_exercises": "exercise.bank",
    "list_questions": "exercise.questions",
    "new_exercise": "exercise.bank",
    "override": "course.overriding",
    "practise": "practice.terminal",
    "preview": "course.previewing",
    "problem": "practice.notebook",
    "proofread": "practice.proofreading",
    "r_output": "solving",
    "regrade": "course.regrading",
    "remove": "course.removing",
    "serve": "web.server",
    "solve": "regression.solver",
    "solve_file": "solving",
    "write_gradebook": "course.delivery.delivering",
    "write_handout": "course.delivery.delivering",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute '{name}'")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)
