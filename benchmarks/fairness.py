"""Measures derived bands against flat tolerances, on simulated honest and mistaken answers.

Run it with `python benchmarks/fairness.py`. It prints the tables of docs/marking.md.
"""

import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import yaml

from grader.audit.sheets import Sheets
from grader.audit.students import Students
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.loading import load_exercise
from grader.exercise.variant import Variant
from grader.generate.variants import Generator
from grader.marking.marker import Marker

VARIANTS, HONEST_PER_VARIANT = 250, 4
OURS = "Derived bands"
FLAT: dict[str, Callable[[float], float]] = {
    "±0.01": lambda key: 0.01,
    "±0.1%": lambda key: 0.001 * abs(key),
    "±1%": lambda key: 0.01 * abs(key),
}
# n, the range of x and its decimals, the decimals of y, and the ranges of β0, β1 and σ.
BY_HAND = [
    (10, [34, 42], 0, 2, [-5.4, -4.8], [0.21, 0.23], [0.25, 0.4]),
    (6, [1, 12], 0, 0, [35, 50], [3, 4.5], [6, 9]),
    (8, [5, 45], 1, 1, [150, 200], [-3, -1], [10, 16]),
    (12, [50, 250], 0, -2, [40_000, 60_000], [1200, 1800], [40_000, 60_000]),
    (15, [0, 10], 1, 3, [0.02, 0.08], [0.01, 0.02], [0.02, 0.04]),
    (10, [5, 45], 1, 1, [-20, 60], [0.2, 3], [8, 14]),
]
IN_SOFTWARE = [(185, [6, 60], 0, 1, [6.9, 7.5], [0.16, 0.2], [1.1, 1.4])]


def blueprint_of(design: tuple, show: str, folder: Path, first_parts: tuple[str, ...] = ()) -> Blueprint:
    n, x_range, x_decimals, y_decimals, beta0, beta1, sigma = design
    x, y = {"name": "u", "range": x_range, "decimals": x_decimals}, {"name": "v", "decimals": y_decimals}
    exercise = {
        "title": "Benchmark",
        "data": {"n": n, "x": x, "y": y, "beta0": beta0, "beta1": beta1, "sigma": sigma},
        "show": [show],
        "parts": [
            *first_parts,
            "b1",
            "b0",
            "sigma2",
            {"ask": "prediction", "at": x_range[1] - 1},
            "se_b1",
            "t_b1",
        ],
    }
    (folder / "benchmark.yaml").write_text(yaml.safe_dump(exercise), encoding="utf-8")
    return Blueprint(load_exercise(folder / "benchmark.yaml"))


def count_accepted(marker: Marker, task: Task, variants: list[Variant], texts: list[str]) -> Counter[str]:
    """How many answers each rule accepts, and how many there are in `all`."""
    place, counts = marker.blueprint.tasks.index(task), Counter[str]()
    for variant, mark in zip(variants, marker.mark_part(task, variants, texts), strict=True):
        if mark.typed:
            key = variant.questions[place].key[0]
            counts.update(name for name, room in FLAT.items() if abs(float(mark.typed) - key) <= room(key))
            counts.update(["all", *[OURS] * (mark.verdict == "correct")])
    return counts


def measure(title: str, designs: list[tuple], show: str) -> None:
    honest, mistaken, divisor, passed = (Counter[str]() for _ in range(4))
    random = np.random.default_rng(0)
    for design in designs:
        with tempfile.TemporaryDirectory() as folder:
            blueprint = blueprint_of(design, show, Path(folder))
        variants = Generator(blueprint).variants("benchmark", [str(each) for each in range(VARIANTS)])
        marker, sheets = Marker(blueprint), Sheets(blueprint, variants)
        for turn in range(HONEST_PER_VARIANT):
            students = Students(sheets, random)
            for task in blueprint.tasks:
                for key, slip in sheets.slips_in(task) if turn == 0 else ():
                    counts = count_accepted(marker, task, variants, students.answer_wrongly(task, key, slip))
                    mistaken += counts
                    passed += Counter({f"{slip.name} in {task.id}": counts[OURS]})
                    if (task.id, slip.name) == ("sigma2", "divide-by-n-1"):
                        divisor += counts
                honest += count_accepted(marker, task, variants, students.answer(task))

    def share(count: int, counts: Counter[str]) -> str:
        return f"{count:,} ({count / counts['all']:.2%})" if count else "0"

    print(f"\n{title}\n")
    print(
        f"| Rule | Honest answers rejected, of {honest['all']:,} | Mistakes accepted, of {mistaken['all']:,} "
        f"| RSS/(n − 1) accepted, of {divisor['all']:,} |\n|---|--:|--:|--:|"
    )
    for rule in (*FLAT, OURS):
        cells = (
            share(honest["all"] - honest[rule], honest),
            share(mistaken[rule], mistaken),
            share(divisor[rule], divisor),
        )
        print(f"| {rule} | {' | '.join(cells)} |")
    print(f"\nAccepted by derived bands: {dict(passed) or 'none'}")


if __name__ == "__main__":
    measure("By hand, n from 6 to 15", BY_HAND, "table")
    measure("In software, n = 185", IN_SOFTWARE, "file")
