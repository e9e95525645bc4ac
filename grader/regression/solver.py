"""The reference solver for one data set."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.errors import GraderError
from grader.regression.fits import Fits
from grader.regression.line import LINE
from grader.regression.line.estimates import residuals
from grader.regression.quantity import Term
from grader.regression.samples import Array, Samples

ALWAYS = (
    *("n", "df", "xbar", "ybar", "sxx", "sxy", "syy", "b0", "b1", "rss", "ss_regression"),
    *("sigma2", "sigma", "r", "r2", "adjusted_r2", "se_b0", "se_b1", "t_b0", "t_b1", "p_b0", "p_b1"),
    *("f", "p_f", "t_critical", "ci_b0", "ci_b1"),
)
WITH_AT = ("prediction", "ci_mean", "prediction_interval")
# Products of two sums of squares must stay inside the range of a float.
LARGEST, SMALLEST_SPREAD = 1e70, 1e-70

Value = float | tuple[float, float]


@dataclass(frozen=True, eq=False)
class Solution(Mapping[str, Any]):
    """Every quantity of a fitted line, as `solution.b1` or `solution["b1"]`; an interval is a pair.

    What a perfect fit or a constant y leaves undefined is infinite or NaN here, and null in `to_json`.
    """

    quantities: Mapping[str, Value]
    residuals: tuple[float, ...]
    rows: tuple[int, ...]
    """The row of each residual, counted from 1."""
    dropped: int
    """How many rows were left out for a missing value."""

    def __getitem__(self, name: str) -> Any:
        return self.quantities[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.quantities)

    def __len__(self) -> int:
        return len(self.quantities)

    def __getattr__(self, name: str) -> Any:
        if name in WITH_AT and name not in self.quantities:
            raise AttributeError(f"{name} needs a value of x: call solve(x, y, at=...)")
        if name not in ALWAYS + WITH_AT:
            raise AttributeError(name)
        return self.quantities[name]

    def to_json(self) -> dict[str, Any]:
        """Plain values that are valid JSON."""

        def plain(value: Value) -> Any:
            if isinstance(value, tuple):
                return [plain(end) for end in value]
            return value if math.isfinite(value) else None

        return {name: plain(value) for name, value in self.quantities.items()} | {"dropped": self.dropped}


def solve(
    x: Iterable[float | None], y: Iterable[float | None], *, at: float | None = None, level: float = 0.95
) -> Solution:
    """Fit y = β0 + β1·x by least squares.

    A row in which x or y is `None` or NaN is dropped and counted, as R does. `at` adds the prediction and
    its intervals at that x, and `level` is the confidence level of every interval.

    Raises `GraderError` for fewer than 3 points, a constant x or an infinite value.
    """
    if not 0 < level < 1:
        raise GraderError(f"the level must be between 0 and 1, such as 0.95, not {level:g}")
    if at is not None and not abs(at) < LARGEST:
        raise GraderError(f"at must be a finite number, not {at}")
    xs, ys = _column("x", x), _column("y", y)
    if len(xs) != len(ys):
        raise GraderError(f"x has {len(xs)} values and y has {len(ys)}; they must be in pairs")
    complete = ~(np.isnan(xs) | np.isnan(ys))
    xs, ys = xs[complete], ys[complete]
    require_a_line(xs, ys)

    settings = {"level": level} | ({} if at is None else {"at": at})
    samples = Samples.of([(xs, ys)])
    fits = Fits(LINE, samples, {name: np.array([value], dtype=float) for name, value in settings.items()})
    values: dict[str, Value] = {}
    for name in ALWAYS + (() if at is None else WITH_AT):
        term = LINE.term(name, zip(settings, settings, strict=True))
        first, *rest = (float(number[0]) for number in fits.answer(term))
        values[name] = (first, rest[0]) if rest else first
    values |= {"n": len(xs), "df": len(xs) - 2}
    if values["rss"] == 0 and values["syy"]:
        # The two roots in r leave it a last bit short of, or beyond, ±1.
        values["r"] = math.copysign(1.0, fits["b1"][0])
    errors = residuals(samples, fits.lookup(Term("rss")))[:, 0] * bool(values["rss"])
    return Solution(
        values, tuple(errors.tolist()), tuple((np.flatnonzero(complete) + 1).tolist()), int((~complete).sum())
    )


def require_a_line(x: Array, y: Array) -> None:
    """Refuse, by name, data to which no line with an error variance can be fitted."""
    if len(x) < 3:
        raise GraderError(f"at least 3 points with both x and y are needed, and there are {len(x)}")
    if x.min() == x.max():
        raise GraderError(f"x is constant (every value is {x[0]:g}), so no slope can be estimated")
    for name, values in (("x", x), ("y", y)):
        if np.abs(values).max() > LARGEST or 0 < np.ptp(values) < SMALLEST_SPREAD:
            raise GraderError(f"the values of {name} are too large or small to square; change their units")


def _column(name: str, values: Iterable[float | None]) -> Array:
    try:
        column = np.array(values if isinstance(values, np.ndarray) else list(values), dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise GraderError(f"{name} must be a list of numbers: {error}") from error
    if column.ndim != 1:
        raise GraderError(f"{name} must be one column of numbers, and its shape is {column.shape}")
    if np.isinf(column).any():
        position = int(np.isinf(column).argmax())
        raise GraderError(f"value {position + 1} of {name} is not finite ({column[position]})")
    return column
