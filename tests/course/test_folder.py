"""Real processes are killed, starved of disk and raced here."""

import itertools
import multiprocessing
import os
import shutil
import signal
import sys

import pytest

import grader
from grader.course.folder import Folder
from grader.generate.plan import make_plan

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="forks the test process"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

REFUSED = 2
WRITES = {"os.rename", "os.mkdir", "os.rmdir", "os.remove"}


def started(job, prepare=lambda: None):
    def run():
        prepare()
        try:
            job()
        except grader.GraderError as error:
            sys.exit(REFUSED if "Nothing was lost" in str(error) else 1)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def status(process):
    process.join()
    return process.exitcode


def killer(step):
    """SIGKILL, just before this process's `step`-th change to the disk."""
    steps = itertools.count()

    def hook(event, details):
        if (event in WRITES or (event == "open" and details[2] & os.O_WRONLY)) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    return lambda: sys.addaudithook(hook)


@pytest.fixture(params=["grade", "late build"])
def change(request, homework, monkeypatch):
    """A job, with the files before it and after it. The folder is left as it was before."""
    homework.grade({"ada": {}}, feedback=True)
    # Each killed build would otherwise repeat the same pilot run.
    plans = {}
    monkeypatch.setattr(
        "grader.generate.variants.make_plan",
        lambda blueprint: plans.get(0) or plans.setdefault(0, make_plan(blueprint)),
    )
    answers = homework.answers({"ada": {"b1": ""}})

    def job():
        if request.param == "grade":
            grader.grade(homework.folder, answers, feedback=False)
        else:
            grader.build(out=homework.folder, students=[grader.Student("late")])

    saved = shutil.copytree(homework.folder, homework.folder.with_name("saved"))

    def reset():
        shutil.rmtree(homework.folder)
        shutil.copytree(saved, homework.folder)

    before = homework.files()
    job()
    after = homework.files()
    reset()
    assert before != after
    return job, reset, before, after


@pytest.mark.slow
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(homework, change):
    job, reset, before, after = change
    outcomes = []
    for step in itertools.count():
        if (ended := status(started(job, killer(step)))) == 0:
            break
        assert ended == -signal.SIGKILL
        # Even before the next run tidies up, no file is half-written.
        assert all(
            content in (before.get(name), after.get(name)) for name, content in homework.files().items()
        )
        with Folder.open(homework.folder):
            assert homework.files() in (before, after)
        outcomes.append(homework.files() == after)
        reset()
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(False), outcomes.count(True)) > 5


@pytest.mark.parametrize("largest", [0, 5000])
def test_a_full_disk_changes_nothing(homework, change, largest):
    import resource

    job, _, before, after = change
    assert (
        status(started(job, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest, largest)))) == REFUSED
    )
    assert homework.files() == before
    job()
    assert homework.files() == after


def test_runs_at_once_all_take_effect(homework):
    tables = [homework.answers({student: {}}, f"{student}.csv") for student in ("ada", "bo", "cy")]
    jobs = [lambda table=table: grader.grade(homework.folder, table) for table in tables]
    jobs.append(lambda: grader.build(out=homework.folder, students=[grader.Student("late")]))
    assert [status(process) for process in list(map(started, jobs))] == [0] * 4
    assert homework.points() == {"ada": 4, "bo": 4, "cy": 4}
    assert homework.key("late")


def test_a_worker_that_outlives_its_run_cannot_write_into_the_next(homework):
    with Folder.open(homework.folder) as folder:
        with pytest.raises(KeyboardInterrupt), folder.change() as abandoned:
            raise KeyboardInterrupt
        with folder.change() as change:
            change.write("results/ada.html", "new")
            abandoned.write("results/ada.html", "stale")
    assert homework.page("ada.html") == "new"


def test_a_busy_folder_is_refused_in_the_end(homework, monkeypatch):
    monkeypatch.setattr("grader.course.folder.LOCK_SECONDS", 0.05)
    with Folder.open(homework.folder), pytest.raises(grader.GraderError, match="another run"):
        grader.explain(homework.folder, "ada")


@pytest.mark.parametrize(("content", "message"), [("{", "is damaged"), ('{"format": 99}', "newer grader")])
def test_an_unusable_store_is_never_overwritten(homework, content, message):
    (homework.folder / "instructor/decisions.json").write_text(content, encoding="utf-8")
    before = homework.files()
    with pytest.raises(grader.GraderError, match=message):
        homework.grade({"ada": {}})
    assert homework.files() == before
