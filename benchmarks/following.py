"""Measures follow-through: later parts lost to one slip, and guesses that the slip excuses.

Run it with `python benchmarks/following.py`. It prints the table of docs/marking.md.
"""

import tempfile
from pathlib import Path

import numpy as np
from fairness import BY_HAND, blueprint_of

from grader.audit.sheets import Sheets
from grader.audit.students import Students
from grader.generate.variants import Generator
from grader.marking.marker import Marker

VARIANTS = 300
FIRST_PARTS = ("xbar", "ybar")
SLIPS = ("xbar", "ybar", "b1", "b0", "sigma2", "se_b1")
# A slip is this share of the right value, either way; a guess is within the last share of the key.
SMALLEST, LARGEST, GUESS = 0.02, 0.4, 0.5


def outcomes(design: tuple, random: np.random.Generator) -> dict[str, np.ndarray]:
    """For each part that is slipped in: later answers, those marked wrong, and guesses given credit."""
    with tempfile.TemporaryDirectory() as folder:
        blueprint = blueprint_of(design, "table", Path(folder), FIRST_PARTS)
    variants = Generator(blueprint).variants("benchmark", [str(each) for each in range(VARIANTS)])
    marker, sheets = Marker(blueprint), Sheets(blueprint, variants)
    counts = {name: np.zeros(3, dtype=int) for name in SLIPS}
    for place, task in enumerate(blueprint.tasks):
        if task.id not in SLIPS:
            continue
        (key,) = sheets.asked_by(task)
        size = np.exp(random.uniform(*np.log([SMALLEST, LARGEST]), VARIANTS)) * random.choice(
            [-1, 1], VARIANTS
        )
        typed = Students(sheets, random, {key: sheets.true(key) * (1 + size)}).answer_all()
        marks = marker.mark(variants, typed)
        for later, other in list(enumerate(blueprint.tasks))[place + 1 :]:
            guesses = (
                each.questions[later].key[0] * (1 + random.uniform(-GUESS, GUESS)) for each in variants
            )
            guessed = [own | {other.id: f"{guess:.3g}"} for own, guess in zip(typed, guesses, strict=True)]
            counts[task.id] += (
                VARIANTS,
                sum(each[later].verdict == "wrong" for each in marks),
                sum(each[later].verdict == "follow-through" for each in marker.mark(variants, guessed)),
            )
    return counts


if __name__ == "__main__":
    random = np.random.default_rng(0)
    by_design = [outcomes(design, random) for design in BY_HAND]
    print("| Slip in | Later answers | Marked wrong | Guesses credited |\n|---|--:|--:|--:|")
    for name in SLIPS:
        later, lost, excused = sum(counts[name] for counts in by_design)
        print(f"| `{name}` | {later:,} | {lost} ({lost / later:.2%}) | {excused / later:.1%} |")
