"""Times the Canvas, QTI 2.1 and Gradescope exports as whole processes. They have no target."""

import tempfile
from pathlib import Path

from timing import grader, report

COUNT = 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out, package = Path(scratch, "out"), Path(scratch, "package.zip")
        for exercise, plot in (("birth-weight", "no plot"), ("delivery-times", "a plot")):
            grader("build", exercise, "--students", COUNT, "--out", out, removing=out, runs=1)
            for target in ("canvas", "qti21", "gradescope"):
                timing = grader("export", out, "--to", target, "--out", package, runs=1)
                report(f"{target}: {COUNT:,} with {plot}, {package.stat().st_size / 1e6:.1f} MB", timing)


if __name__ == "__main__":
    main()
