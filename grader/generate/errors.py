"""The errors about the true line, in units of σ: normal, or with a known fault."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import special

from grader.generate.streams import Draw, uniforms
from grader.regression.samples import Array, Samples

AUTOCORRELATION = 0.85
# A redraw keeps the pivots this many times. Only a student who is still stuck gets fresh ones.
HELD_ATTEMPTS = 48


def normal_errors(design: Samples, draws: Sequence[Draw]) -> Array:
    """Independent standard normal errors whose three pivots survive a redraw.

    Normal errors split into the standardised errors of the mean and of the slope, the χ² length of the
    residuals, and their direction, all independent. The sampling distributions of t and σ̂²/σ² depend
    on the first three alone, so redrawing only the direction, x and the parameters cannot bias them.
    """
    held = [Draw(key, attempt * (attempt >= HELD_ATTEMPTS)) for key, attempt in draws]
    for_mean, for_slope, for_length = uniforms(held, "pivots", 3)

    def unit_length(values: Array) -> Array:
        return values / np.sqrt(design.total(values**2))

    along_x = unit_length(design.x - design.mean(design.x))
    noise = special.ndtri(uniforms(draws, "errors", len(design.x)))
    direction = unit_length(noise - design.mean(noise) - along_x * design.total(noise * along_x))
    length = np.sqrt(2 * special.gammaincinv((design.n - 2) / 2, for_length))
    return np.asarray(
        special.ndtri(for_mean) / np.sqrt(design.n) + special.ndtri(for_slope) * along_x + length * direction
    )


def _correlated(normal: Array) -> Array:
    errors = normal.copy()
    for row in range(1, len(errors)):
        errors[row] = AUTOCORRELATION * errors[row - 1] + np.sqrt(1 - AUTOCORRELATION**2) * normal[row]
    return errors


def faulty_errors(fault: str, design: Samples, draws: Sequence[Draw]) -> Array:
    uniform = uniforms(draws, "errors", len(design.x))
    normal = special.ndtri(uniform)
    sign, where = uniforms(draws, "fault", 2)
    sign = np.where(sign < 0.5, -1.0, 1.0)
    # From 0 at the smallest x to 1 at the largest.
    place = (design.x - design.x.min(axis=0)) / np.ptp(design.x, axis=0)

    def only_nearest(target: Array | float) -> Array:
        return np.asarray(
            np.arange(len(place))[:, None] == np.abs(place - target).argmin(axis=0), dtype=float
        )

    def bend() -> Array:
        squared = (2 * place - 1) ** 2
        return np.asarray(squared - design.mean(squared))

    makers: dict[str, Callable[[], Array]] = {
        "curved": lambda: normal + 5 * sign * bend(),
        "changing-variance": lambda: normal * (0.1 + 1.8 * place**1.5) / 0.96,
        "skewed": lambda: -np.log(uniform) - 1,
        "heavy-tails": lambda: special.stdtrit(2.5, uniform) / np.sqrt(5),
        "correlated": lambda: _correlated(normal),
        "outlier": lambda: normal + (7.5 * sign - normal) * only_nearest(0.3 + 0.4 * where),
        "leverage": lambda: normal + 6 * sign * only_nearest(1.0),
    }
    return makers[fault]()
