"""Shares the making of students' data, pages and questions among the processor's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any, TypeVar

from grader.course.progress import Progress, in_groups
from grader.errors import GraderError

Item = TypeVar("Item")
Made = TypeVar("Made")

GROUP_SIZE = 125
MOST_WORKERS = 8
PR_SET_PDEATHSIG = 1

# Forked workers inherit the job from here, so that no student's data has to be sent to them.
_job: tuple[Callable[[Sequence[Any]], Any], Sequence[Any]] | None = None


def for_each_group(
    work: Callable[[Sequence[Item]], None], items: Sequence[Item], task: str, progress: Progress
) -> None:
    """Call `work` on every group of items. It may run in another process, so it can only write files."""
    deque(made_in_groups(work, items, task, progress), maxlen=0)


def made_in_groups(
    work: Callable[[Sequence[Item]], Made],
    items: Sequence[Item],
    task: str,
    progress: Progress,
    size: int = GROUP_SIZE,
) -> Iterator[Made]:
    """What `work` makes of each group of items, in order. It may run in another process."""
    global _job
    # Forking is safe only on Linux and without threads, and a fresh interpreter costs more than it saves.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and threading.active_count() == 1 else 1
    workers = min(cores, MOST_WORKERS, round(len(items) / size))
    if workers < 2 or multiprocessing.current_process().daemon:
        yield from map(work, in_groups(items, task, progress, size))
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    progress(task, 0, len(items))
    # One item first, so that templates and plans are made once and not in every worker.
    yield work(items[:1])
    # Equal groups, and as many for each worker, so that none is left to finish alone.
    size = ceil(len(items) / (workers * ceil(len(items) / (workers * size))))
    _job, starts = (work, items), range(1, len(items), size)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _follow_parent)
    try:
        for start, made in zip(starts, pool.map(partial(_work_from, size), starts), strict=True):
            yield made
            progress(task, min(start + size, len(items)), len(items))
    except BrokenProcessPool:
        raise GraderError(
            f"{task}: a worker process was stopped, perhaps for lack of memory. "
            "Nothing was changed; run the command again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
        _job = None


def _follow_parent() -> None:
    """Leave interrupts to the parent, and end when it does, even if it is killed."""
    import ctypes

    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work_from(size: int, start: int) -> Any:
    assert _job
    work, items = _job
    return work(items[start : start + size])
