"""Checks that marking is fair, with simulated students who do their own arithmetic."""

from grader.audit.classroom import simulated_answers
from grader.audit.report import Audit, PartAudit, audit, check, data_warnings
from grader.audit.tolerances import tolerance_warnings

__all__ = [
    "Audit",
    "PartAudit",
    "audit",
    "check",
    "data_warnings",
    "simulated_answers",
    "tolerance_warnings",
]
