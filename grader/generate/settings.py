"""Draws the values that questions state: an x, a row, a hypothesis, a line."""

from collections.abc import Sequence

import numpy as np

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.schema import ends
from grader.generate.data import between
from grader.generate.means import to_decimals
from grader.generate.streams import Draw, uniforms
from grader.regression.fits import Fits
from grader.regression.line.exploring import LINE_SUFFIXES
from grader.regression.rounding import last_place, to_figures
from grader.regression.samples import Array

# A line at distance d from the fitted one has a sum of squares of RSS × (1 + d²).
STATED_LINE_DISTANCE = 0.9
COMPARED_LINE_DISTANCES = np.array([0.3, 1.3, 2.2])


def draw_settings(blueprint: Blueprint, fits: Fits, draws: Sequence[Draw]) -> dict[str, Array]:
    """Each setting as it is printed, under its label."""
    stated: dict[str, Array] = {}
    for task in blueprint.tasks:
        for name, label in task.labels:
            if label not in stated:
                with np.errstate(all="ignore"):
                    stated[label] = _draw(blueprint, task, name, label, fits, draws)
    return stated


def _draw(
    blueprint: Blueprint, task: Task, name: str, label: str, fits: Fits, draws: Sequence[Draw]
) -> Array:
    span = task.spans[name]
    if span is None and name != "point":
        coefficient, _, suffix = name.partition("_")
        return _line(fits, draws, label.partition("=")[2], suffix)[coefficient]
    if span is not None and ends(span)[0] == ends(span)[1]:
        return np.full(len(draws), float(ends(span)[0]))
    uniform: Array = uniforms(draws, label)[0]
    if span is None:
        return np.floor(1 + uniform * fits.samples.n)
    low, high = ends(span)
    decimals = blueprint.exercise.data.x.decimals if name == "at" else None
    if decimals is None or high - low < 10.0**-decimals:
        decimals = 1 - int(np.floor(np.log10(high - low)))
    return np.clip(to_decimals(np.rint(between(span, uniform) * 10.0**decimals), decimals), low, high)


def _line(fits: Fits, draws: Sequence[Draw], label: str, suffix: str) -> dict[str, Array]:
    """A line with round coefficients at a set distance from the fitted one, in a random direction."""
    distance: Array | float = STATED_LINE_DISTANCE
    if suffix:
        order = uniforms(draws, f"lines{label}", len(COMPARED_LINE_DISTANCES)).argsort(axis=0)
        distance = COMPARED_LINE_DISTANCES[order[LINE_SUFFIXES.index(f"_{suffix}") - 1]]
    angle = 2 * np.pi * uniforms(draws, f"line{suffix}{label}")[0]
    tilt_scale, shift_scale = np.sqrt(fits["rss"] / fits["sxx"]), np.sqrt(fits["rss"] / fits["n"])

    def rounded(value: Array, scale: Array) -> Array:
        unit = last_place(scale / 2, 1)
        return to_figures(np.rint(value / unit) * unit, 12)

    slope = rounded(fits["b1"] + distance * np.sin(angle) * tilt_scale, tilt_scale)
    height = fits["ybar"] + distance * np.cos(angle) * shift_scale
    return {"slope": slope, "intercept": rounded(height - slope * fits["xbar"], shift_scale)}
