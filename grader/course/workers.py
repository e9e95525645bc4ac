"""Shares the writing of students' pages among the processor's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from grader.course.progress import Progress, in_groups

Item = TypeVar("Item")

GROUP_SIZE = 50
MOST_WORKERS = 8
PR_SET_PDEATHSIG = 1

# Forked workers inherit the job from here, so that no student's data has to be sent to them.
_job: tuple[Callable[[Sequence[Any]], None], Sequence[Any]] | None = None


def for_each_group(
    work: Callable[[Sequence[Item]], None], items: Sequence[Item], task: str, progress: Progress
) -> None:
    """Call `work` on every group of items. It may run in another process, so it can only write files."""
    global _job
    # Forking is safe only on Linux and without threads, and a fresh interpreter costs more than it saves.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and threading.active_count() == 1 else 1
    workers = min(cores, MOST_WORKERS, len(items) // (2 * GROUP_SIZE))
    if workers < 2 or multiprocessing.current_process().daemon:
        for group in in_groups(items, task, progress):
            work(group)
        return
    progress(task, 0, len(items))
    # One item first, so that templates are compiled once and not in every worker.
    work(items[:1])
    _job, done = (work, items), 1
    try:
        with multiprocessing.get_context("fork").Pool(workers, _follow_parent) as pool:
            for count in pool.imap_unordered(_work_from, range(1, len(items), GROUP_SIZE)):
                done += count
                progress(task, done, len(items))
    finally:
        _job = None


def _follow_parent() -> None:
    """Leave interrupts to the parent, and end when it does, even if it is killed."""
    import ctypes

    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work_from(start: int) -> int:
    assert _job
    work, items = _job
    work(group := items[start : start + GROUP_SIZE])
    return len(group)
