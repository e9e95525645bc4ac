"""Axes with round ticks, at any magnitude."""

import math
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import count

import msgspec

_MOST_TICKS = 8
_PADDING = 0.05
_LONGEST_PLAIN_LABEL = 7
# A range this small beside its values is rounding noise, and is drawn as a constant.
_NOISE = 1e-13


class Axis(msgspec.Struct, frozen=True):
    """The range that a plot shows, and at least two evenly spaced ticks inside it."""

    low: float
    high: float
    ticks: tuple[float, ...]
    labels: tuple[str, ...]


def round_axes(low: float, high: float, *, whole: bool = False) -> Iterator[Axis]:
    """Axes that hold `low` to `high`, with ever fewer ticks, down to two or three.

    Ticks are 1, 2 or 5 times a power of ten apart, and whole numbers if `whole`.
    """
    size = max(abs(low), abs(high))
    padding = (high - low) * _PADDING
    if high - low <= size * _NOISE:
        padding = max(size / 10, float(whole)) or 1.0
    low, high = low - padding, high + padding
    finest = math.floor(math.log10((high - low) / _MOST_TICKS))
    for power in count(max(finest, 0) if whole else finest):
        for multiple in (1, 2, 5):
            step = multiple * 10.0**power
            first, last = math.ceil(low / step), math.floor(high / step)
            if last - first >= _MOST_TICKS:
                continue
            if last <= first:
                first, last = math.floor(low / step), math.ceil(high / step)
                ticks, labels = _ticks(first, last, multiple, power)
                yield Axis(ticks[0], ticks[-1], ticks, labels)
                return
            yield Axis(low, high, *_ticks(first, last, multiple, power))


@lru_cache(maxsize=1024)
def _ticks(first: int, last: int, multiple: int, power: int) -> tuple[tuple[float, ...], tuple[str, ...]]:
    # Decimals, so that no label reads 0.30000000000000004.
    exact = [Decimal(f"{index * multiple}e{power}") for index in range(first, last + 1)]
    labels = [f"{tick:f}" for tick in exact]
    longest = max(len(label.lstrip("-")) for label in labels)
    if longest > _LONGEST_PLAIN_LABEL:
        exponent = max(tick.adjusted() for tick in exact if tick)
        scientific = [f"{tick.scaleb(-exponent):f}e{exponent}" if tick else "0" for tick in exact]
        if max(len(label.lstrip("-")) for label in scientific) < longest - 1:
            labels = scientific
    return tuple(map(float, exact)), tuple(label.replace("-", "−") for label in labels)
