"""Scatter and diagnostic plots, laid out for `plot.svg.j2`.

Lengths are SVG units, from the top left. Alt text describes the axes, and leaves the pattern to the student.
"""

import textwrap
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from grader.errors import GraderError
from grader.render.ticks import Axis, round_axes

MOST_LINES = 4

_WIDTH = 480
_FRAME_HEIGHT = 250
_NARROWEST_FRAME = 300
_FONT_SIZE = 15
_ROW = 19  # from one line of text to the next
_EDGE = 6
_LABEL_GAP = 14
_LEGEND_SAMPLE = 40
# Past this many points, rings would merge into a blot and swell the file.
_MOST_RINGS = 300

_Numbers = NDArray[np.float64]


class Line(msgspec.Struct, frozen=True):
    """A straight line to draw. One with a label appears in the legend."""

    intercept: float
    slope: float
    label: str = ""


class Plot(msgspec.Struct, frozen=True):
    """Everything that the template draws. Rows are plain tuples, which a sandboxed template reads fastest."""

    alt: str
    width: int
    height: int
    font_size: int
    frame: tuple[int, int, int, int]  # left, top, right, bottom
    grid: str  # this and the next four are path data
    axes: str
    guide: str  # the zero line of residuals, or the line of a Q–Q plot
    trace: str  # joins the points in order
    points: str
    dot_size: float  # 0 where the points are rings
    lines: tuple[str, ...]  # path data for each line, with its sample in the legend
    x_labels: tuple[tuple[int, int, str], ...]  # x, baseline, text; centred
    y_labels: tuple[tuple[int, int, str], ...]  # right-aligned
    x_title: tuple[tuple[int, int, str], ...]  # centred
    y_title: tuple[tuple[int, int, str], ...]  # centred, in coordinates turned by -90°
    legend: tuple[tuple[int, int, str], ...]  # left-aligned


def scatter(x: ArrayLike, y: ArrayLike, x_title: str, y_title: str, lines: Sequence[Line] = ()) -> Plot:
    """The data, with up to four lines."""
    if len(lines) > MOST_LINES:
        raise GraderError(f"A plot can tell {MOST_LINES} lines apart, not {len(lines)}. Draw fewer lines.")
    labels = ", ".join(line.label for line in lines if line.label)
    note = ""
    if lines:
        note = "A straight line is drawn" if len(lines) == 1 else f"{len(lines)} straight lines are drawn"
        note += f", labelled {labels}." if labels else "."
    return _plot("Scatter plot", _numbers(x, x_title), _numbers(y, y_title), x_title, y_title, note, lines)


def residual_plot(
    x: ArrayLike, residuals: ArrayLike, x_title: str = "Fitted value", y_title: str = "Residual"
) -> Plot:
    """Residuals against fitted values or the predictor, with zero in the middle."""
    return _about_zero(_numbers(x, x_title), _numbers(residuals, y_title), x_title, y_title, joined=False)


def order_plot(residuals: ArrayLike, x_title: str = "Observation order", y_title: str = "Residual") -> Plot:
    """Residuals in the order given, joined so that runs show."""
    y = _numbers(residuals, y_title)
    return _about_zero(np.arange(1.0, len(y) + 1), y, x_title, y_title, joined=len(y) <= _MOST_RINGS)


def qq_plot(residuals: ArrayLike, x_title: str = "Normal quantile", y_title: str = "Residual") -> Plot:
    """Sorted residuals against normal quantiles, with the line through the quartiles, as R draws them."""
    y = np.sort(_numbers(residuals, y_title))
    offset = 3 / 8 if len(y) <= 10 else 1 / 2
    ndtri = scipy.special.ndtri  # slow to load, and no other plot needs it
    x = ndtri((np.arange(1, len(y) + 1) - offset) / (len(y) + 1 - 2 * offset))
    lower, upper = np.quantile(y, [0.25, 0.75]).tolist()
    guide = Line((lower + upper) / 2, (upper - lower) / (2 * float(ndtri(0.75))))
    note = "A reference line passes through the quartiles."
    return _plot("Normal Q–Q plot", x, y, x_title, y_title, note, guide=guide)


def _about_zero(x: _Numbers, y: _Numbers, x_title: str, y_title: str, *, joined: bool) -> Plot:
    note = "A horizontal line marks zero."
    return _plot("Plot", x, y, x_title, y_title, note, guide=Line(0, 0), centred=True, joined=joined)


def _numbers(values: ArrayLike, title: str) -> _Numbers:
    numbers = np.asarray(values, dtype=np.float64)
    if not numbers.size or not np.isfinite(numbers).all():
        raise GraderError(
            f"Cannot plot {title}: it needs at least one value, and every value must be finite."
        )
    return numbers


class _Frame(msgspec.Struct, frozen=True):
    """The rectangle that holds the data, and its axes."""

    left: int
    top: int
    right: int
    bottom: int
    x_axis: Axis
    y_axis: Axis

    def across(self, values: _Numbers) -> _Numbers:
        low, scale = self.x_axis.low, (self.right - self.left) / (self.x_axis.high - self.x_axis.low)
        return self.left + (values - low) * scale

    def down(self, values: _Numbers) -> _Numbers:
        low, scale = self.y_axis.low, (self.bottom - self.top) / (self.y_axis.high - self.y_axis.low)
        return self.bottom - (values - low) * scale

    def clipped(self, line: Line) -> str:
        """Path data for the part of a line inside the frame. A clip path would need an id."""
        x_ends = (self.x_axis.low, self.x_axis.high)
        start, end = self.down(np.array([line.intercept + line.slope * x for x in x_ends])).tolist()
        shares = [0.0, 1.0]
        if start != end:
            shares = sorted(
                min(max((edge - start) / (end - start), 0), 1) for edge in (self.top, self.bottom)
            )
        return "M" + "L".join(
            f"{self.left + share * (self.right - self.left):.1f} {start + share * (end - start):.1f}"
            for share in shares
        )


def _plot(
    kind: str,
    x: _Numbers,
    y: _Numbers,
    x_title: str,
    y_title: str,
    note: str,
    lines: Sequence[Line] = (),
    *,
    guide: Line | None = None,
    centred: bool = False,
    joined: bool = False,
) -> Plot:
    xs, ys = x.tolist(), y.tolist()
    x_range = min(xs), max(xs)
    y_range = _range_with_lines(min(ys), max(ys), x_range, lines)
    if centred:
        reach = max(map(abs, y_range))
        y_range = -reach, reach
    y_axis = next(round_axes(*y_range, whole=all(map(float.is_integer, ys))))
    y_rows = _wrapped(y_title, _FRAME_HEIGHT + 2 * _EDGE)
    left = _EDGE + _ROW * len(y_rows) + _LABEL_GAP + _widest(y_axis.labels)
    x_axis, left, right, width = _fit_x_axis(x_range, all(map(float.is_integer, xs)), left)
    legend, samples, top = _legend(lines, left, width - _EDGE)
    bottom = top + _FRAME_HEIGHT
    frame = _Frame(left, top, right, bottom, x_axis, y_axis)

    x_ticks = list(map(round, frame.across(np.array(x_axis.ticks)).tolist()))
    y_ticks = list(map(round, frame.down(np.array(y_axis.ticks)).tolist()))
    x_rows = _wrapped(x_title, right - left)
    places = np.column_stack((frame.across(x), frame.down(y)))
    alt = (
        f"{kind} of {y_title} against {x_title}. "
        f"The horizontal axis is marked from {x_axis.labels[0]} to {x_axis.labels[-1]}, "
        f"the vertical axis from {y_axis.labels[0]} to {y_axis.labels[-1]}. {note}"
    )
    return Plot(
        alt=_one_line(alt),
        width=width,
        height=bottom + 32 + _ROW * len(x_rows) + _EDGE,
        font_size=_FONT_SIZE,
        frame=(left, top, right, bottom),
        grid="".join(
            [f"M{at} {top}V{bottom}" for at in x_ticks] + [f"M{left} {at}H{right}" for at in y_ticks]
        ),
        axes=f"M{left} {top}V{bottom}H{right}"
        + "".join([f"M{at} {bottom}v5" for at in x_ticks] + [f"M{left} {at}h-5" for at in y_ticks]),
        guide=frame.clipped(guide) if guide else "",
        trace="M" + _path("L%.1f %.1f", places)[1:] if joined else "",
        points=_marks(places),
        dot_size=0 if len(places) <= _MOST_RINGS else 3.5 if len(places) <= 2000 else 2,
        lines=tuple(frame.clipped(line) + sample for line, sample in zip(lines, samples, strict=True)),
        x_labels=tuple((at, bottom + 22, text) for at, text in zip(x_ticks, x_axis.labels, strict=True)),
        y_labels=tuple((left - 9, at + 5, text) for at, text in zip(y_ticks, y_axis.labels, strict=True)),
        x_title=_stacked(x_rows, (left + right) // 2, bottom + 46),
        y_title=_stacked(y_rows, -(top + bottom) // 2, _EDGE + _FONT_SIZE - 2),
        legend=legend,
    )


def _range_with_lines(
    low: float, high: float, x_range: tuple[float, float], lines: Sequence[Line]
) -> tuple[float, float]:
    """Room for each line's middle, and for its ends unless that would squash the data."""
    slack = (high - low) / 3
    heights = [low, high]
    for line in lines:
        ends = [line.intercept + line.slope * x for x in x_range]
        heights += [sum(ends) / 2, *(min(max(end, low - slack), high + slack) for end in ends)]
    return min(heights), max(heights)


def _fit_x_axis(x_range: tuple[float, float], whole: bool, least_left: int) -> tuple[Axis, int, int, int]:
    """The finest axis whose labels keep apart, the frame's left and right, and the width of the plot."""
    for axis in round_axes(*x_range, whole=whole):
        label = _widest(axis.labels)
        left, margin = max(least_left, label // 2 + 2), max(_LABEL_GAP, label // 2 + 2)
        length = max(_WIDTH - left - margin, _NARROWEST_FRAME)
        needed = int((label + _LABEL_GAP) * (axis.high - axis.low) / (axis.ticks[1] - axis.ticks[0]))
        if needed <= length:
            break
    right = left + max(length, needed)
    return axis, left, right, right + margin


def _legend(
    lines: Sequence[Line], left: int, right: int
) -> tuple[tuple[tuple[int, int, str], ...], list[str], int]:
    """Labels in rows above the frame, path data for each line's sample, and the top of the frame."""
    texts: list[tuple[int, int, str]] = []
    samples = []
    across, baseline = left, _EDGE + _FONT_SIZE - 2
    for line in lines:
        rows = _wrapped(line.label, right - left - _LEGEND_SAMPLE)
        if not rows:
            samples.append("")
            continue
        width = _LEGEND_SAMPLE + _widest(rows)
        if texts and across + width > right:
            across, baseline = left, texts[-1][1] + _ROW
        samples.append(f"M{across} {baseline - 5}h{_LEGEND_SAMPLE - 6}")
        texts += _stacked(rows, across + _LEGEND_SAMPLE, baseline)
        across = right if len(rows) > 1 else across + width + _LABEL_GAP
    return tuple(texts), samples, (texts[-1][1] if texts else 0) + _LABEL_GAP


def _path(each: str, places: NDArray[np.number[Any]]) -> str:
    return each * len(places) % tuple(places.ravel().tolist())


def _marks(places: _Numbers) -> str:
    if len(places) <= _MOST_RINGS:
        return _path("M%.1f %.1fm0-3.5a3.5 3.5 0 1 0 .01 0z", places)
    # Each dot is a tiny stroke with round caps. Dots on the same spot are written once.
    spots = np.rint(places).astype(np.int32)
    return _path("M%d %dh.1", spots[np.unique(spots.view(np.int64), return_index=True)[1]])


def _stacked(rows: Sequence[str], across: int, baseline: int) -> tuple[tuple[int, int, str], ...]:
    return tuple((across, baseline + _ROW * index, row) for index, row in enumerate(rows))


def _one_line(text: str) -> str:
    """Without line breaks, or the control characters that XML forbids."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return " ".join(text.split())


@lru_cache(maxsize=256)
def _wrapped(text: str, room: int) -> tuple[str, ...]:
    text = _one_line(text)
    letters = min(len(text), room // 4) or 1
    while _widest(rows := tuple(textwrap.wrap(text, letters))) > room:
        letters -= 1
    return rows


@lru_cache(maxsize=1024)
def _widest(texts: tuple[str, ...]) -> int:
    return round(_FONT_SIZE * max((sum(map(_letter_width, text)) for text in texts), default=0))


def _letter_width(letter: str) -> float:
    """In ems, on the generous side, since the reader's machine chooses the font."""
    if letter in " .,:;'|!()[]/ijlftrI":
        return 0.36
    if letter in "mwMW%@—" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.76 if letter.isupper() or letter in "−+=×<>" else 0.62
