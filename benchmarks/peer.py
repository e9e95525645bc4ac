"""Times R/exams beside us on the same exercise, where R/exams and ../shared/peer are present."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from timing import grader, with_plot

ROOT = Path(__file__).parents[1]
THEIR_EXERCISE = ROOT.parent / "shared/peer/slr_plot.Rmd"
THEIR_VARIANTS, OUR_VARIANTS = 100, 1000
BASELINE_SECONDS = {"exams2html": 0.12, "exams2moodle": 0.11}


def their_seconds(function: str, folder: Path) -> float:
    """For each variant, not counting the time that R takes to start."""
    script = f'exams::{function}("{THEIR_EXERCISE.name}", n = {THEIR_VARIANTS}, dir = "{function}")'
    shutil.copy(THEIR_EXERCISE, folder)
    (folder / function).mkdir()
    timings = []
    for expression in ("library(exams); library(rmarkdown); library(knitr)", script):
        start = time.perf_counter()
        subprocess.run(["Rscript", "-e", expression], cwd=folder, check=True, capture_output=True)
        timings.append(time.perf_counter() - start)
    return (timings[1] - timings[0]) / THEIR_VARIANTS


def is_installed() -> bool:
    probe = ["Rscript", "-e", "library(exams)"]
    return (
        THEIR_EXERCISE.exists()
        and bool(shutil.which("Rscript"))
        and not subprocess.run(probe, capture_output=True).returncode
    )


def main() -> None:
    if not (is_measured := is_installed()):
        print("R/exams or its exercise is not here, so its times below are a stated baseline, not measured.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        exercise, out = with_plot(folder), folder / "out"
        build = grader(
            "build", exercise, "--students", OUR_VARIANTS, "--out", out, removing=out, runs=5
        ).seconds
        export = grader("export", out, "--to", "moodle", "--out", folder / "quiz.xml", runs=5).seconds
        for function, seconds, target in (("exams2html", build, 50), ("exams2moodle", build + export, 30)):
            theirs = their_seconds(function, folder) if is_measured else BASELINE_SECONDS[function]
            ours = seconds / OUR_VARIANTS
            print(
                f"{function}: {theirs * 1000:.0f} ms a variant, ours {ours * 1000:.2f} ms: "
                f"{theirs / ours:.0f} times (target {target})"
            )


if __name__ == "__main__":
    main()
