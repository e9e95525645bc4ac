"""The table of quantities for a straight line. Every formula of the subject is in this package."""

from grader.regression.line import data, diagnostics, estimates, exploring, inference
from grader.regression.quantity import Table

LINE = Table(
    (
        *data.QUANTITIES,
        *estimates.QUANTITIES,
        *inference.QUANTITIES,
        *exploring.QUANTITIES,
        *diagnostics.QUANTITIES,
    )
)
