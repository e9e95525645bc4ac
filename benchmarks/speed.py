"""Times building, and the quick commands, as whole processes. Run it with `make bench`."""

import tempfile
from pathlib import Path

from timing import grader, report

BUILT_IN = Path(__file__).parents[1] / "exercises"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with_plot = folder / "with-plot.yaml"
        text = (BUILT_IN / "birth-weight.yaml").read_text(encoding="utf-8")
        with_plot.write_text(text.replace("show: [table]", "show: [table, plot]"), encoding="utf-8")
        data = folder / "data.csv"
        data.write_text("x,y\n" + "".join(f"{row},{row * row % 17}\n" for row in range(50)), encoding="utf-8")

        report("grader --help", grader("--help"), 0.15)
        report("solve, 50 rows", grader("solve", data, "--x", "x", "--y", "y"), 0.7)
        report("preview birth-weight", grader("preview", "birth-weight"), 0.7)
        for name, exercise, students, target in (
            ("birth-weight", "birth-weight", 1000, 2.4),
            ("birth-weight with a plot", with_plot, 1000, 2.4),
            ("birth-weight with a plot", with_plot, 10_000, 24),
            ("child-growth (n = 185)", "child-growth", 1000, None),
        ):
            out = folder / "out"
            timing = grader("build", exercise, "--students", students, "--out", out, removing=out)
            report(f"build {students:,}, {name}", timing, target)


if __name__ == "__main__":
    main()
