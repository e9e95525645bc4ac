import os
import signal
import sys
import threading

import pytest

from grader.course.progress import silent
from grader.course.workers import for_each_group, made_in_groups
from grader.errors import GraderError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Work is shared out only on Linux")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(threading, "active_count", lambda: 1)


def test_results_keep_their_order():
    made = list(made_in_groups(lambda group: (os.getpid(), list(group)), range(333), "Counting", silent))
    assert [number for _, group in made for number in group] == list(range(333))
    assert len({process for process, _ in made}) > 1


def test_a_killed_worker_ends_the_job():
    parent = os.getpid()

    def work(group):
        if 120 in group and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(GraderError, match="Writing: a worker process was stopped"):
        for_each_group(work, range(300), "Writing", silent)
