"""Numbers written as R writes them. R formats a group together, so each one's digits depend on the rest."""

import math
import sys
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

SMALLEST_P = sys.float_info.epsilon


def format_together(numbers: Sequence[float], digits: int) -> list[str]:
    """Texts of one width and notation that give every number `digits` significant digits, less final zeros.

    Scientific notation is used only where it is narrower.
    """
    decimals, whole_width, most_digits, exponent_width, sign_width = 0, 1, 1, 4, 0
    all_finite = True
    for number in numbers:
        if not math.isfinite(number):
            all_finite = False
            continue
        size = abs(number)
        mantissa, _, power = f"{size:.{digits - 1}e}".partition("e")
        exponent = int(power)
        needed = len(mantissa.rstrip("0")) - 1 or 1
        whole = 1
        if exponent > 0:
            # 99996 is 1e+05 to four digits, yet takes only five places when written out.
            carried = needed == 1 and size < 10.0**exponent - 0.5 / 10 ** max(0, digits - exponent)
            whole = exponent if carried else exponent + 1
        if number < 0:
            sign_width = 1
            whole += 1
        # Plain comparisons: max() here doubles the time of a whole printout.
        if whole > whole_width:
            whole_width = whole
        if needed > most_digits:
            most_digits = needed
        if needed - exponent - 1 > decimals:
            decimals = needed - exponent - 1
        if len(power) > 3:
            exponent_width = 5
    fixed_width = whole_width + decimals + (decimals > 0)
    scientific_width = sign_width + most_digits + (most_digits > 1) + exponent_width
    if fixed_width <= scientific_width:
        style = f"{fixed_width}.{decimals}f"
    else:
        style = f"{scientific_width}.{most_digits - 1}e"
    texts = [format(number + 0.0, style) for number in numbers]  # adding zero drops the sign of -0.0
    if all_finite:
        return texts
    texts = [in_r_spelling(text) for text in texts]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]


def format_alone(number: float, digits: int = 7) -> str:
    return format_together((number,), digits)[0]


def in_r_spelling(text: str) -> str:
    return text.replace("inf", "Inf").replace("nan", "NaN")


def _rounded(number: float, decimals: int) -> float:
    """The nearer of the two neighbours with that many decimals: the very float that R's `round` gives.

    The last bit matters: the result is often printed with one digit fewer, and a final 5 goes either way.
    """
    scale = _power_of_ten(decimals)
    if not abs(number) * scale < 1e15:
        return number
    below = math.floor(number * scale)
    down, up = below / scale, (below + 1) / scale
    return down if (number - down, below % 2) <= (up - number, 0) else up


@cache
def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, whose small errors past 1e22 show in R's digits."""
    squares = accumulate(range(exponent.bit_length()), lambda square, _: square * square, initial=10.0)
    return math.prod(square for bit, square in enumerate(squares) if exponent >> bit & 1)


def round_to_largest(numbers: Sequence[float], digits: int) -> list[float]:
    """Rounded to the decimals that leave the largest about `digits` digits, so that noise shows as zero."""
    largest = max(map(abs, numbers))
    if not 0 < largest < math.inf:
        return list(numbers)
    decimals = max(0, math.floor(digits - math.log10(largest) + 0.5))
    return [_rounded(number, decimals) for number in numbers]


def format_estimates(numbers: Sequence[float], digits: int) -> list[str]:
    """Coefficients and standard errors, which share the decimals that the smallest of them needs."""
    smallest = min([abs(number) for number in numbers if number and math.isfinite(number)], default=1.0)
    decimals = max(1, digits - 1 - math.floor(math.log10(smallest)))
    return format_together([_rounded(number, decimals) for number in numbers], digits)


def format_statistics(numbers: Sequence[float], digits: int) -> list[str]:
    """Values of t or F, which get fewer than `digits` decimals however small they are."""
    return format_together([_rounded(number, digits - 1) for number in numbers], digits)


def format_p_values(p_values: Sequence[float], digits: int) -> list[str]:
    """Those from 0.0001 up are formatted together, and so are smaller ones; the tiniest become a bound."""
    ordinary = [p for p in p_values if p >= 1e-4]
    small = [p for p in p_values if SMALLEST_P <= p < 1e-4]
    texts: dict[float, str] = {}
    for group in (ordinary, small):
        if group:
            texts.update(zip(group, format_together(group, digits), strict=True))
    if digits > 3:
        bound = "< 2.2e-16"
    else:
        bound = "< 2e-16" if any(len(text) > 6 for text in texts.values()) else "<2e-16"
    return [bound if p < SMALLEST_P else texts.get(p, "NaN") for p in p_values]


def stars(p_value: float) -> str:
    for limit, mark in ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")):
        if p_value <= limit:
            return mark
    return ""
