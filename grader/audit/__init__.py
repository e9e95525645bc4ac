"""Checks that marking is fair, with simulated students who do their own arithmetic."""

from grader.audit.classroom import simulated_answers
from grader.audit.tolerances import tolerance_warnings

__all__ = ["simulated_answers", "tolerance_warnings"]
