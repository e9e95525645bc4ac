"""Runs a command as a user would, and measures it. Linux and macOS only."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# Installing compiles the package; an editable install may not have been.
compileall.compile_dir(Path(__file__).parents[1] / "grader", quiet=1)


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def grader(*arguments: object, runs: int = 3, removing: Path | None = None) -> Timing:
    """The median run. `removing` is a folder to clear before each."""
    timings = []
    for _ in range(runs):
        if removing:
            shutil.rmtree(removing, ignore_errors=True)
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {' '.join(command)}")
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        timings.append(Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak))
    return sorted(timings)[runs // 2]


def with_plot(folder: Path) -> Path:
    """birth-weight with a plot, which matches the exercise that R/exams is timed on."""
    text = (Path(__file__).parents[1] / "exercises/birth-weight.yaml").read_text(encoding="utf-8")
    path = folder / "with-plot.yaml"
    path.write_text(text.replace("show: [table]", "show: [table, plot]"), encoding="utf-8")
    return path


def report(name: str, timing: Timing, target: float | None = None) -> None:
    verdict = f"target {target:g} s: {'met' if timing.seconds <= target else 'MISSED'}" if target else ""
    seconds, cpu_seconds, megabytes = timing
    print(f"{name:<48}{seconds:7.2f} s {cpu_seconds:7.2f} s CPU {megabytes:6.0f} MB  {verdict}", flush=True)
