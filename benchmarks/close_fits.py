"""Measures what it takes to keep a wrong divisor out of the bands by hand, as the fit gets closer.

Run it with `python benchmarks/close_fits.py`. It prints the table of docs/marking.md.
"""

import tempfile
from pathlib import Path

import numpy as np
from fairness import blueprint_of

from grader.generate.candidates import Candidates
from grader.generate.streams import Draw
from grader.generate.variants import Generator

VARIANTS, N = 3000, 10
X_RANGE, SLOPES = [5, 45], [1, 3]
R_SQUARED = (0.5, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99, 0.999)


def row(r2: float) -> str:
    sigma = round(np.mean(SLOPES) * np.ptp(X_RANGE) / 12**0.5 * (1 / r2 - 1) ** 0.5, 2).item()
    with tempfile.TemporaryDirectory() as folder:
        blueprint = blueprint_of((N, X_RANGE, 0, 1, [20, 30], SLOPES, sigma), "table", Path(folder))
    generator = Generator(blueprint)
    keys = generator.keys("benchmark", [str(each) for each in range(VARIANTS)])
    search = generator.search(keys)
    draws = [search.best[key].draw for key in keys]
    first, issued = (Candidates(blueprint, each).scatter.mean() for each in (list(map(Draw, keys)), draws))
    nudged, redrawn = np.mean([draw.nudge > 0 for draw in draws]), len(search.set_aside()) / VARIANTS
    figures = generator.plan.figures["sigma2"]
    return f"| {r2} | {figures} | {nudged:.0%} | {redrawn:.1%} | {issued / first - 1:+.1%} |"


if __name__ == "__main__":
    print("| Typical R² | Figures | Nudged | Redrawn | Change in mean σ̂² |\n|--:|--:|--:|--:|--:|")
    for r2 in R_SQUARED:
        print(row(r2))
