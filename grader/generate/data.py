"""Draws data sets, many at a time, rounded as they will be printed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from grader.exercise.blueprint import Blueprint
from grader.exercise.schema import Span, ends
from grader.exercise.variant import Truth
from grader.generate.errors import Disturbance, normal_errors, stratified
from grader.generate.means import nudged, to_decimals, with_whole_mean
from grader.generate.steadying import steadied
from grader.generate.streams import Draw, nudges, uniforms
from grader.regression.rounding import to_figures
from grader.regression.samples import Array, Mask, Samples

PARAMETER_FIGURES = 4
# A normal x is cut off at the ends of its range, this many standard deviations from the middle.
NORMAL_REACH = 2.5
# How far beyond its range, in lengths of that range, a point of high leverage lies.
LEVERAGE_REACH = 1.25
# A nudge moves each value, before it is rounded, by up to this share of σ or of the range of x,
# or of a unit in the last digit if that is more.
NUDGE_IN_SIGMAS, NUDGE_IN_RANGES, NUDGE_IN_UNITS = 0.05, 0.005, 0.3


@dataclass(frozen=True)
class Drawn:
    printed: Samples
    parameters: Array | None = None  # rows of β0, β1 and σ
    faults: Sequence[str] = ()

    def truth(self, column: int) -> Truth | None:
        if self.parameters is None:
            return None
        beta0, beta1, sigma = self.parameters[:, column].tolist()
        return Truth(beta0, beta1, sigma, self.faults[column] if self.faults else "none")


def between(span: Span, uniform: Array) -> Array:
    low, high = ends(span)
    return low + (high - low) * uniform


def mean_figures(blueprint: Blueprint) -> int:
    """The fewest figures to which the rule lets a student round a mean."""
    is_asked = any(blueprint.table[term.name].rounding_limit for term in blueprint.reported)
    return blueprint.exercise.figures + (not is_asked)


def draw_data(blueprint: Blueprint, draws: Sequence[Draw]) -> Drawn:
    data, rows = blueprint.exercise.data, blueprint.exercise.rows
    # A student's n and fault are the same in every redraw.
    for_n, for_fault = uniforms([Draw(draw.key) for draw in draws], "design", 2)
    least, most = ends(data.n or blueprint.largest_n)
    n = np.floor(between((least, most + 1), for_n))
    if rows:
        return Drawn(_sample(rows, n, draws) if data.n else Samples.of([rows] * len(draws)))
    faults = [data.fault[int(share * len(data.fault))] for share in for_fault] if data.fault else []
    assert data.beta0 is not None and data.beta1 is not None and data.sigma is not None
    parameters = np.array(
        [
            to_figures(between(span, uniform), PARAMETER_FIGURES)
            if isinstance(span, tuple)
            else between(span, uniform)
            for span, uniform in zip(
                (data.beta0, data.beta1, data.sigma), uniforms(draws, "parameters", 3), strict=True
            )
        ]
    )
    with np.errstate(all="ignore"):
        x = _draw_x(blueprint, n, draws, faults)
        y = _draw_y(blueprint, Samples(x, x, n), draws, faults, parameters)
    printed = Samples(x, y, n)
    if not data.y.transform:
        moves_x = _x_may_move(blueprint) and not faults
        steady = steadied(blueprint, blueprint.modelled(printed), _are_retries(draws), moves_x=moves_x)
        printed = Samples(steady.x if moves_x else x, steady.y, n)
    return Drawn(printed, parameters, faults)


def _are_retries(draws: Sequence[Draw]) -> Mask:
    return np.array([bool(draw.attempt or draw.nudge) for draw in draws])


def _x_may_move(blueprint: Blueprint) -> bool:
    variable = blueprint.exercise.data.x
    return not (variable.values or variable.spacing == "even" or variable.transform)


def _sample(rows: tuple[tuple[float, ...], tuple[float, ...]], n: Array, draws: Sequence[Draw]) -> Samples:
    """Rows without replacement, in the file's order. The cost does not depend on the size of the file."""
    pairs, available = [], len(rows[0])
    for size, shares in zip(n.astype(int), uniforms(draws, "rows", int(n.max())).T.tolist(), strict=True):
        chosen: set[int] = set()
        for limit, share in zip(range(available - size, available), shares, strict=False):
            row = int(share * (limit + 1))
            chosen.add(limit if row in chosen else row)
        order = sorted(chosen)
        pairs.append(([rows[0][row] for row in order], [rows[1][row] for row in order]))
    return Samples.of(pairs)


def _rounded(
    blueprint: Blueprint,
    draws: Sequence[Draw],
    exact: Array,
    n: Array,
    decimals: int,
    largest_shift: Array | None,
) -> Array:
    """`largest_shift` is how far the mean may be moved to make it exact; None leaves it alone."""
    scaled, shape = exact * 10.0**decimals, Samples(exact, exact, n)
    units = np.rint(scaled)
    if largest_shift is not None and blueprint.by_hand:
        figures = (mean_figures(blueprint), blueprint.exercise.figures + 1)
        in_units = largest_shift * 10.0**decimals
        if blueprint.differences:
            scaled = with_whole_mean(scaled, shape, in_units * _are_retries(draws))
        moved = nudged(scaled, shape, figures, in_units)
        # In a range of two or three values, the only exact mean may be that of equal values.
        units = np.where(np.ptp(shape.padded(moved), axis=0) > 0, moved, units)
    return shape.padded(to_decimals(units, decimals))


def _draw_x(blueprint: Blueprint, n: Array, draws: Sequence[Draw], faults: Sequence[str]) -> Array:
    variable, size = blueprint.exercise.data.x, int(n.max())
    if variable.values:
        return np.tile(np.array(variable.values, dtype=float)[:, None], len(draws))
    assert variable.range and variable.decimals is not None
    row, (low, high) = np.arange(float(size))[:, None], variable.range
    shape = Samples(row, row, n)
    if variable.spacing == "even":
        place = row / (n - 1)
    else:
        place = uniforms(draws, "x", size)
        if faults:
            # A chance gap or cluster in x would look like a fault of its own.
            place = stratified(place, uniforms(draws, "x within", size), n)
        if variable.spacing == "normal":
            tail = special.ndtr(-NORMAL_REACH)
            place = 0.5 + special.ndtri(between((tail, 1 - tail), place)) / (2 * NORMAL_REACH)
        reach = max(NUDGE_IN_RANGES, NUDGE_IN_UNITS * 10.0**-variable.decimals / (high - low))
        place = np.clip(place + reach * nudges(draws, "x", size), 0, 1)
        # Sorted rows are easier to read, but would make a curve and correlated errors look alike.
        if not (blueprint.shows("order-plot") or "correlated" in blueprint.exercise.data.fault):
            place = shape.in_order(place)
    if faults:
        place = np.where((row == n - 1) & (np.array(faults) == "leverage"), 1 + LEVERAGE_REACH, place)
    place = shape.padded(place)
    exact = low * (high / low) ** place if variable.transform else between((low, high), place)
    largest_shift = np.full_like(n, (high - low) / 50) if _x_may_move(blueprint) else None
    return _rounded(blueprint, draws, exact, n, variable.decimals, largest_shift)


def _draw_y(
    blueprint: Blueprint, printed: Samples, draws: Sequence[Draw], faults: Sequence[str], parameters: Array
) -> Array:
    variable, design = blueprint.exercise.data.y, blueprint.modelled(printed)
    assert variable.decimals is not None
    beta0, beta1, sigma = parameters
    if faults:
        errors = Disturbance(design, draws, beta1, blueprint.exercise.data.curve).errors(faults)
    else:
        errors = normal_errors(design, draws)
    line, unit = beta0 + beta1 * design.x, 10.0**-variable.decimals
    shifts = nudges(draws, "y", len(line))
    if variable.transform:
        exact = np.exp(line + sigma * (errors + NUDGE_IN_SIGMAS * shifts))
        return _rounded(blueprint, draws, exact, printed.n, variable.decimals, None)
    # Rounding y adds a twelfth of a squared unit to the error variance, so that much is left out here.
    spread = np.sqrt(np.maximum(sigma**2 - unit**2 / 12, sigma**2 / 4))
    exact = line + spread * errors + np.maximum(NUDGE_IN_SIGMAS * sigma, NUDGE_IN_UNITS * unit) * shifts
    return _rounded(blueprint, draws, exact, printed.n, variable.decimals, sigma / np.sqrt(printed.n) / 4)
