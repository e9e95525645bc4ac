"""A plot drawn in characters, from the same layout as its SVG."""

import re

import numpy as np

from grader.render.plots import Plot

COLUMNS, ROWS = 64, 18
LINE_MARKS = "·+x~"

_PLACE = r"(-?[\d.]+) (-?[\d.]+)"


def text_plot(plot: Plot) -> str:
    left, top, right, bottom = plot.frame
    cells = [[" "] * COLUMNS for _ in range(ROWS)]

    def column(across: float) -> int:
        return min(max(round((across - left) / (right - left) * (COLUMNS - 1)), 0), COLUMNS - 1)

    def row(down: float) -> int:
        return min(max(round((down - top) / (bottom - top) * (ROWS - 1)), 0), ROWS - 1)

    for path, mark in [(plot.guide, LINE_MARKS[0]), *zip(plot.lines, LINE_MARKS, strict=False)]:
        if ends := re.match(f"M{_PLACE}L{_PLACE}", path):
            start, end = np.array(ends.groups(), dtype=float).reshape(2, 2)
            for across, down in np.linspace(start, end, COLUMNS):
                cells[row(down)][column(across)] = mark
    for across, down in re.findall(f"M{_PLACE}", plot.points):
        cells[row(float(down))][column(float(across))] = "●"

    # A label's baseline is a third of the font's size below its tick.
    labels = {row(baseline - plot.font_size / 3): text for _, baseline, text in plot.y_labels}
    margin = max(map(len, labels.values())) + 1
    ticks, numbers = ["─"] * COLUMNS, ""
    for across, _, text in plot.x_labels:
        ticks[column(across)] = "┬"
        numbers = f"{numbers} ".ljust(margin + 1 + column(across) - len(text) // 2) + text
    lines = [
        " ".join(text for *_, text in plot.y_title),
        *(
            (f"{labels[at]} ┤" if at in labels else "│").rjust(margin + 1) + "".join(marks)
            for at, marks in enumerate(cells)
        ),
        "└".rjust(margin + 1) + "".join(ticks),
        numbers,
        " ".join(text for *_, text in plot.x_title).center(COLUMNS + 2 * margin),
    ]
    if len(plot.legend) == len(plot.lines):
        lines += [f"{mark * 3} {text}" for mark, (*_, text) in zip(LINE_MARKS, plot.legend, strict=False)]
    return "\n".join(line.rstrip() for line in lines)
