"""Solves a data file."""

from pathlib import Path

from grader.errors import GraderError
from grader.regression import r_printout
from grader.regression.solver import Solution, solve
from grader.tables import DecimalMark, read_numbers


def solve_file(
    path: Path | str,
    x: str,
    y: str,
    *,
    at: float | None = None,
    level: float = 0.95,
    decimal_mark: DecimalMark | None = None,
) -> Solution:
    """`solve` for two named columns of a CSV, TSV or XLSX file."""
    numbers = read_numbers(path, [x, y], decimal_mark, keep_missing=True)
    try:
        return solve(*numbers.columns, at=at, level=level)
    except GraderError as error:
        raise GraderError(f"{path}, with x = {x} and y = {y}: {error}.") from error


def r_output(solution: Solution, x: str = "x", y: str = "y") -> str:
    """What R prints for `summary(lm())` and `anova()`."""
    names = [str(row) for row in solution.rows]
    return r_printout.r_output(solution, solution.residuals, x, y, row_names=names, dropped=solution.dropped)
