"""The errors about the true line, in units of σ: normal, or with a known fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from grader.generate.streams import Draw, uniforms
from grader.regression.line.diagnostics import bend_of, ranks_of, thirds_of
from grader.regression.samples import Array, Samples

# A redraw keeps the pivots this many times. A student who is still stuck mostly has too close a fit, so
# each further one adds a step to σ̂²/σ². That biases it far less than the fresh pivots that come last.
HELD_ATTEMPTS, STRETCHED_ATTEMPTS, STRETCH_STEP = 48, 112, 0.01
# The share of free noise in errors that are otherwise evenly spread, so that plots do not look ruled.
ROUGHNESS = 0.2
# These three are in units of σ.
BEND_SIZE = 1.8
OUTLIER_SIZE = 7.5
MOST_LEVERAGE_OFFSET = 6.0
# An outlier is at least this many times the largest ordinary error.
OUTLIER_LEAD = 2.25
# The standard deviation of the length of a swing in correlated errors, as a share of that length.
SWING_IRREGULARITY = 0.15


def normal_errors(design: Samples, draws: Sequence[Draw], noise: Array | None = None) -> Array:
    """Independent standard normal errors whose three pivots survive a redraw.

    Normal errors split into the standardised errors of the mean and of the slope, the χ² length of the
    residuals, and their direction, all independent. The sampling distributions of t and σ̂²/σ² depend
    on the first three alone, so redrawing only the direction, x and the parameters cannot bias them.
    `noise` gives the direction, in place of a random one.
    """
    held = [Draw(key, attempt * (attempt >= STRETCHED_ATTEMPTS)) for key, attempt, _ in draws]
    for_mean, for_slope, for_length = uniforms(held, "pivots", 3)

    along_x = _unit_length(design, design.x - design.mean(design.x))
    if noise is None:
        noise = special.ndtri(uniforms(draws, "errors", len(design.x)))
    direction = _unit_length(design, _without(design, noise, along_x))
    steps = np.array(
        [max(0, attempt + 1 - HELD_ATTEMPTS) * (attempt < STRETCHED_ATTEMPTS) for _, attempt, _ in draws]
    )
    df = design.n - 2
    length = np.sqrt(2 * special.gammaincinv(df / 2, for_length) + STRETCH_STEP * steps * df)
    return np.asarray(
        special.ndtri(for_mean) / np.sqrt(design.n) + special.ndtri(for_slope) * along_x + length * direction
    )


def _unit_length(design: Samples, values: Array) -> Array:
    return values / np.sqrt(design.total(values**2))


def _without(design: Samples, values: Array, pattern: Array) -> Array:
    """`values` about their mean, less their component along a centred pattern of unit length."""
    return values - design.mean(values) - pattern * design.total(values * pattern)


def stratified(order: Array, within: Array, n: Array) -> Array:
    """One number from each of n equal slices of (0, 1), arranged as `order` is."""
    return np.minimum((ranks_of(order, n) + within) / n, 1 - 0.5 * within / n)


@dataclass(frozen=True)
class Disturbance:
    """Errors that show one fault and no other.

    Independent errors often look faulty by chance in a small sample. These are dealt out instead: each
    third of the range of x gets a fair share of the quantiles of their distribution.
    """

    design: Samples
    draws: Sequence[Draw]
    slope: Array
    curve: str | None = None

    def errors(self, faults: Sequence[str]) -> Array:
        """Each column with its own fault."""
        makers: dict[str, Callable[[], Array]] = {
            "none": lambda: normal_errors(self.design, self.draws, self._straight),
            "curved": self._curved,
            "changing-variance": self._fanned,
            "skewed": self._skewed,
            "heavy-tails": self._heavy_tailed,
            "correlated": self._correlated,
            "outlier": self._with_outlier,
            "leverage": self._with_leverage,
        }
        errors = np.zeros_like(self.design.x)
        for fault in dict.fromkeys(faults):
            errors = np.where(np.array(faults) == fault, makers[fault](), errors)
        return errors

    def _uniforms(self, purpose: str) -> Array:
        return uniforms(self.draws, purpose, len(self.design.x))

    def _scores(self, order: Array, roughness: float = ROUGHNESS) -> Array:
        """Rough normal scores, arranged as `order` is."""
        n = self.design.n
        scores = special.ndtri((np.minimum(ranks_of(order, n), n - 1) + 0.5) / n)
        return np.asarray(scores + roughness * (2 * self._uniforms("roughness") - 1))

    def _standardised(self, errors: Array) -> Array:
        return _unit_length(self.design, errors - self.design.mean(errors)) * np.sqrt(self.design.n)

    @cached_property
    def _normal(self) -> Array:
        design, third = self.design, thirds_of(self.design)
        sizes = [design.total(1.0 * (third == each)) for each in range(3)]
        earlier = (third > 0) * sizes[0] + (third > 1) * sizes[1]
        dealt = ranks_of(third + self._uniforms("errors"), design.n) - earlier
        return self._scores((dealt + self._uniforms("within")) / np.choose(third, sizes))

    @cached_property
    def _sign(self) -> Array:
        return np.where(uniforms(self.draws, "fault")[0] < 0.5, -1.0, 1.0)

    @cached_property
    def _place(self) -> Array:
        """From 0 at the smallest x to 1 at the largest."""
        x = self.design.x
        return np.asarray((x - x.min(axis=0)) / np.ptp(x, axis=0))

    @cached_property
    def _bend(self) -> Array:
        return _unit_length(self.design, bend_of(self.design))

    @cached_property
    def _straight(self) -> Array:
        return _without(self.design, self._normal, self._bend)

    def _curved(self) -> Array:
        sign = {"u": 1.0, "arch": -1.0}[self.curve] if self.curve else self._sign
        return np.asarray(self._straight + sign * BEND_SIZE * self._bend * np.sqrt(self.design.n))

    def _fanned(self) -> Array:
        """The spread grows with the mean, as it does in most real data."""
        rank = ranks_of(self.design.x, self.design.n) / self.design.n
        along = (self._place + 2 * rank) / 3
        spread = 0.06 + np.where(self.slope < 0, 1 - along, along).clip(0) ** 1.4
        return self._reshaped(lambda scores: scores * spread)

    def _reshaped(self, shape: Callable[[Array], Array]) -> Array:
        # The furthest scores are drawn in, so that a long tail has several points and no lone outlier.
        limit = 0.55 * np.log(self.design.n)
        scores = limit * np.tanh(self._scores(self._straight, ROUGHNESS / 4) / limit)
        return self._standardised(_without(self.design, shape(scores), self._bend))

    def _skewed(self) -> Array:
        return self._reshaped(lambda scores: np.exp(scores * (0.9 + 14 / self.design.n)))

    def _heavy_tailed(self) -> Array:
        return self._reshaped(lambda scores: scores * (0.4 - 6 / self.design.n + scores**2))

    def _correlated(self) -> Array:
        """Swings of uneven length, long enough to see and too many to be one bend."""
        design = self.design
        period = 10 + design.n / 9
        pace = 1 + SWING_IRREGULARITY * np.sqrt(period) * special.ndtri(self._uniforms("errors"))
        turns = uniforms(self.draws, "start")[0] + pace.cumsum(axis=0) / period
        series = np.sin(2 * np.pi * turns) + 0.25 * (1 - 15 / design.n) * special.ndtri(
            self._uniforms("within")
        )
        return self._standardised(_without(design, self._scores(series, ROUGHNESS / 4), self._bend))

    def _replaced(self, target: Array | float, error: Array) -> Array:
        """Normal errors, but for the point whose x is nearest to a place."""
        nearest = np.abs(self._place - target).argmin(axis=0)
        return np.where(np.arange(len(self._place))[:, None] == nearest, error, self._straight)

    def _with_outlier(self) -> Array:
        off_centre = 0.16 * (uniforms(self.draws, "outlier")[0] - 0.5)
        # Among thousands of points the largest ordinary error is itself near 4σ.
        size = np.maximum(OUTLIER_SIZE, OUTLIER_LEAD * special.ndtri(1 - 0.5 / self.design.n))
        return self._replaced(self.design.mean(self._place) + off_centre, size * self._sign)

    def _with_leverage(self) -> Array:
        """The far point is off the line, but drags it so far that its own residual is not remarkable."""
        centred = self._place - self.design.mean(self._place)
        leverage = 1 / self.design.n + centred.max(axis=0) ** 2 / self.design.total(centred**2)
        return self._replaced(1.0, self._sign * np.minimum(2 / (1 - leverage), MOST_LEVERAGE_OFFSET))
