"""Times building, and the quick commands, as whole processes. Run it with `make bench`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from timing import grader, report, with_plot

# In a process of its own, as a child's peak memory starts at its parent's.
SOLVING = "import grader, numpy; x = numpy.arange({0}.0); y = numpy.sin(x); grader.solve(x, y)"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        plotted = with_plot(folder)
        data = folder / "data.csv"
        data.write_text("x,y\n" + "".join(f"{row},{row * row % 17}\n" for row in range(50)), encoding="utf-8")

        report("grader --help", grader("--help"), 0.15)
        report("solve, 50 rows", grader("solve", data, "--x", "x", "--y", "y"), 0.7)
        for name in ("birth-weight", "child-growth"):
            report(f"preview {name}", grader("preview", name, runs=9), 0.7)
        for name, exercise, students, target in (
            ("birth-weight", "birth-weight", 1000, 2.4),
            ("birth-weight with a plot", plotted, 1000, 2.4),
            ("birth-weight with a plot", plotted, 10_000, 24),
            ("child-growth (n = 185)", "child-growth", 1000, None),
        ):
            out = folder / "out"
            timing = grader("build", exercise, "--students", students, "--out", out, removing=out)
            report(f"build {students:,}, {name}", timing, target)
    for rows in (5, 10_000):
        print(f"grader.solve in Python, {rows:,} rows: ", end="", flush=True)
        subprocess.run(
            [sys.executable, "-m", "timeit", "-s", SOLVING.format(rows), "grader.solve(x, y)"], check=True
        )


if __name__ == "__main__":
    main()
