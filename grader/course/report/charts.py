"""The report's charts, laid out for `chart.svg.j2`. Lengths are SVG units, from the top left."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from grader.regression.samples import Array
from grader.render.ticks import Axis, round_axes

WIDTH, HEIGHT = 480, 300
TOP, RIGHT, BOTTOM = 12, WIDTH - 16, HEIGHT - 50
# Room for the vertical title, and for each character of a label.
TITLE_ROOM, LETTER = 34, 8


class Chart(NamedTuple):
    """`layers` are (style, path data), from back to front. The template supplies all words."""

    left: int
    x_labels: tuple[tuple[float, str], ...]
    y_labels: tuple[tuple[float, str], ...]
    layers: tuple[tuple[str, str], ...]
    thickness: float = 1.0
    size: tuple[int, int] = (WIDTH, HEIGHT)
    top: int = TOP
    right: int = RIGHT
    bottom: int = BOTTOM


class _Canvas:
    def __init__(self, x_axis: Axis, y_axis: Axis) -> None:
        self.x_axis, self.y_axis = x_axis, y_axis
        self.left = TITLE_ROOM + LETTER * max(map(len, y_axis.labels))

    def across(self, values: Array | Sequence[float]) -> list[float]:
        return _placed(values, self.x_axis, self.left, RIGHT)

    def down(self, values: Array | Sequence[float]) -> list[float]:
        return _placed(values, self.y_axis, BOTTOM, TOP)

    def chart(self, layers: Iterable[tuple[str, str]], thickness: float = 1.0) -> Chart:
        return Chart(
            self.left,
            tuple(zip(self.across(self.x_axis.ticks), self.x_axis.labels, strict=True)),
            tuple(zip(self.down(self.y_axis.ticks), self.y_axis.labels, strict=True)),
            tuple(layers),
            thickness,
        )


def _placed(values: Array | Sequence[float], axis: Axis, start: int, end: int) -> list[float]:
    placed: list[float] = np.interp(values, (axis.low, axis.high), (start, end)).round(1).tolist()
    return placed


def histogram(edges: Array, counts: Array, curve: tuple[Array, Array] | None = None) -> Chart:
    """Bars between `edges`, and perhaps a curve in the same units."""
    tallest = max(float(counts.max()), float(curve[1].max()) if curve else 0, 1)
    upright = next(round_axes(0, tallest, whole=True))
    canvas = _Canvas(
        next(round_axes(float(edges[0]), float(edges[-1]))),
        Axis(0, upright.high, upright.ticks, upright.labels),
    )
    sides = canvas.across(edges)
    bars = (
        f"M{left} {BOTTOM}V{top}H{right}V{BOTTOM}z"
        for left, right, top in zip(sides, sides[1:], canvas.down(counts), strict=False)
        if top < BOTTOM
    )
    layers = [("bars", "".join(bars))]
    if curve:
        points = zip(canvas.across(curve[0]), canvas.down(curve[1]), strict=True)
        layers.append(("theory", "M" + "L".join(f"{x} {y}" for x, y in points)))
    return canvas.chart(layers)


def intervals(lower: Array, upper: Array, truth: float) -> Chart:
    """Intervals side by side in the order of their centres, with those that miss `truth` on top."""
    order, count = (lower + upper).argsort(), len(lower)
    lower, upper = lower[order], upper[order]
    ranks = next(round_axes(1, count, whole=True))
    canvas = _Canvas(
        Axis(min(ranks.low, 0), max(ranks.high, count + 1), ranks.ticks, ranks.labels),
        next(round_axes(min(float(lower.min()), truth), max(float(upper.max()), truth))),
    )
    room = (RIGHT - canvas.left) / (count + 1)
    places = canvas.across(np.arange(1.0, count + 1))
    strokes: dict[str, dict[float, list[tuple[float, float]]]] = {"hit": {}, "miss": {}}
    hits = ((lower <= truth) & (truth <= upper)).tolist()
    for x, top, bottom, hit in zip(places, canvas.down(upper), canvas.down(lower), hits, strict=True):
        strokes["hit" if hit else "miss"].setdefault(x, []).append((top, bottom))
    # In a very large class, intervals on the same tenth of a unit overlap, and are drawn as one.
    layers = [
        (style, "".join(f"M{x} {min(ends)[0]}V{max(end for _, end in ends)}" for x, ends in by_place.items()))
        for style, by_place in strokes.items()
    ]
    line = ("truth", f"M{canvas.left} {canvas.down([truth])[0]}H{RIGHT}")
    return canvas.chart([*layers, line], round(min(max(0.55 * room, 0.2), 4), 2))
