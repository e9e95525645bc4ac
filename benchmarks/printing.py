"""Times `grader build --pdf` as a whole, and adds up the memory of all its processes. Linux only."""

import os
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from timing import Timing, grader, report, with_plot

EXERCISES = Path(__file__).parents[1] / "exercises"
SECONDS_FOR_300, MEGABYTES = 6, 500


def megabytes_below(process: int | str) -> float:
    """The resident memory of a process's descendants. Pages that they share are counted for each."""
    total = 0.0
    with suppress(OSError):  # it has just ended
        for child in Path(f"/proc/{process}/task/{process}/children").read_text(encoding="utf-8").split():
            pages = int(Path(f"/proc/{child}/statm").read_text(encoding="utf-8").split()[1])
            total += pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + megabytes_below(child)
    return total


def printing(exercise: Path, count: int, out: Path, runs: int) -> Timing:
    samples, done = [0.0], threading.Event()

    def sample() -> None:
        while not done.wait(0.02):
            samples.append(megabytes_below(os.getpid()))

    threading.Thread(target=sample, daemon=True).start()
    timing = grader("build", exercise, "--students", count, "--out", out, "--pdf", removing=out, runs=runs)
    done.set()
    return timing._replace(megabytes=max(timing.megabytes, *samples))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        plain, plotted, out = EXERCISES / "birth-weight.yaml", with_plot(Path(scratch)), Path(scratch, "out")
        for name, exercise, count in (
            ("with a table", plain, 300),
            ("with a table and a plot", plotted, 300),
            ("of two pages, plotting 185 points", EXERCISES / "child-growth.yaml", 300),
            ("with a table and a plot", plotted, 3000),
        ):
            timing = printing(exercise, count, out, runs=3 if count == 300 else 1)
            report(f"{count:,} sheets {name}", timing, SECONDS_FOR_300 if count == 300 else None)
            size = (out / "instructor/sheets.pdf").stat().st_size / 1e6
            verdict = "met" if timing.megabytes <= MEGABYTES * count / 300 else "MISSED"
            print(f"  memory target, {MEGABYTES} MB for 300: {verdict}; the class file is {size:.0f} MB")


if __name__ == "__main__":
    main()
