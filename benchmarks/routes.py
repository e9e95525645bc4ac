"""Times every route of `grader serve`, and the practice API, as the class and the data grow. Linux only.

Usage: python benchmarks/routes.py [STUDENTSxN...], such as 300x20. Everybody has submitted, the LMS's scores
are held until release, and a regrade has promised to lower nobody, which is the most that the server stores.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from grading import answers_of, issued
from mock_lms import TERMS, Browser, MockLms
from msgspec import json

import grader
from grader.course.folder import RECORD, Folder
from grader.course.record import Record

CASES = ("1x20", "300x20", "30000x20", "300x5", "300x10000")
EXERCISE = """
title: Kiln temperature and glaze hardness
story: "{{ person }} fired {{ n }} tiles."
data:
  n: %d
  x: {name: heat, range: [900, 1300], decimals: 0}
  y: {name: hardness, decimals: 1}
  beta0: [40, 60]
  beta1: [0.3, 0.5]
  sigma: [15, 25]
show: [file, plot]
parts: [{ask: b1}, {ask: b0}, {ask: r2}, {ask: ci_b1}, {ask: prediction, at: 1000}]
"""
# A step is repeated, for its median, until it has run this often or this long.
MOST_RUNS, ENOUGH_SECONDS = 9, 0.5


class Case:
    """One column of the table: for each step, its milliseconds and the server's peak megabytes."""

    def __init__(self, scratch: Path) -> None:
        self.scratch, self.figures = scratch, {}

    def start(self, name: str) -> None:
        command = [sys.executable, "-m", "grader", "serve", self.scratch / "hw", "--own-data"]
        start = time.perf_counter()
        self.server = subprocess.Popen([*command, "--port=0", "--workers=1"], stdout=subprocess.PIPE)
        announcement = next(line for line in self.server.stdout if line.startswith(b"Serving"))
        self.browser = Browser(re.search(r"http://\S+", announcement.decode())[0])
        self.figures[name] = 1000 * (time.perf_counter() - start), self.peak()

    def stop(self) -> None:
        self.server.kill()
        self.server.wait()

    def peak(self) -> float:
        """So far: memory that Python has once taken is seldom given back."""
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())[1]) / 1e3

    def time(self, name: str, step: Callable[[], Any], runs: int = MOST_RUNS, served: bool = True) -> None:
        times = []
        while len(times) < runs and sum(times) < ENOUGH_SECONDS:
            start = time.perf_counter()
            reply = step()
            times.append(time.perf_counter() - start)
            if getattr(reply, "status_code", 200) >= 400:
                raise RuntimeError(f"{name}: status {reply.status_code}")
        self.figures[name] = 1000 * statistics.median(times), self.peak() if served else None

    def route(self, name: str, path: str, form: dict[str, str] | None = None, runs: int = MOST_RUNS) -> None:
        self.time(name, lambda: self.browser.post(path, form) if form else self.browser.get(path), runs)


def submit_for_all(record: Record, activity: int) -> None:
    """Moves the folder's students to the LMS's activity, with an attempt and a waiting score each."""
    from django.utils import timezone

    from grader.web.homework.models import Attempt, Score, Work

    Work.objects.update(assignment=activity, attempts_used=1, points=0)
    works, now = list(Work.objects.order_by("pk").values_list("pk", flat=True)), timezone.now()
    typed = ({f"kiln.{part}": text for part, text in own.items()} for own in answers_of(record, 0, 0.12))
    Attempt.objects.bulk_create(
        Attempt(work_id=work, number=1, answers=json.encode(own), time=now)
        for work, own in zip(works, typed, strict=True)
    )
    Score.objects.bulk_create(
        Score(work_id=work, assignment_id=activity, points=0, maximum=5) for work in works
    )


def practice(case: Case, record: Record) -> None:
    get, spaces = case.browser.get, count()
    another = re.search(r"/practice/kiln-\w+/", get("/").text)[0]
    problem = get(another).headers["Location"]
    (variant,) = record.students[0].variants
    pasted = "\n".join(f"{x} {y}" for x, y in zip(variant.x[:1000], variant.y, strict=False))
    case.route("practice: home", "/")
    case.time("practice: a new problem", lambda: get(get(another).headers["Location"]))
    case.time("practice: check", lambda: case.browser.post(problem, {"answer.b1": f"0.{next(spaces)}"}))
    case.route("practice: all the working", problem, {"do": "reveal"})
    case.route("practice: data.csv", f"{problem}data.csv")
    form = {"ask": "b1", "answer.b1": "1"}
    case.time(
        "practice: pasted data (to 1,000 rows)",
        lambda: case.browser.post("/own-data/", form | {"data": pasted + " " * next(spaces)}),
    )
    case.route("stylesheet", "/static/site.css")
    case.route("sign-in page", "/instructor/sign-in/")
    case.route("LTI keys", "/.well-known/jwks.json")


def regrade(case: Case, own: str, staff: Callable[[str], str]) -> None:
    form, waits = {"do": "apply", "drop.kiln.r2": "on", "no_lower": "on"}, []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(case.route, "instructor: regrade", staff("regrade/"), form, runs=1)
        while not (waits and wait([running], timeout=2).done):
            answer = {"do": "submit", "answer.kiln.b0": len(waits)}
            case.time(name := "student: slowest submit meanwhile", partial(case.browser.post, own, answer), 1)
            waits.append(case.figures.pop(name))
        running.result()
    case.figures[name] = max(waits)


def homework(case: Case, lms: MockLms, link: dict[str, Any], staff: Callable[[str], str]) -> None:
    browser, numbers = case.browser, count()
    own = lms.launch(browser, "s0", claims=link)
    case.time("student: first launch", lambda: lms.launch(browser, f"new{next(numbers)}", claims=link))
    case.time("student: later launch", lambda: lms.launch(browser, "s0", claims=link))
    case.route("student: page", own)
    proof = re.search(r'name="proof" value="(.*?)"', browser.get(own).text)[1]
    case.route("student: the page is still open", "/homework/still-open/", {"proof": proof})
    case.route("student: save a draft", own, {"answer.kiln.b1": "0.4"})
    case.time("student: submit", lambda: browser.post(own, {"do": "submit", "answer.kiln.b1": next(numbers)}))
    case.route("instructor: terms", staff(""), TERMS | {"release": "now"}, runs=1)
    case.route("student: solution", own.replace("/?", "/solution/?"), {"do": "see"})


def teaching(case: Case, staff: Callable[[str], str]) -> None:
    case.route("instructor: assignments", re.sub(r"\d+/", "", staff(""), count=1))
    case.route("instructor: an assignment", staff(""))
    case.route("instructor: a student", staff("students/1/"))
    override = {"do": "override", "part": "kiln.b0", "points": "1", "reason": "Method"}
    case.route("instructor: override", staff("students/1/"), override)
    case.route("instructor: class report", staff("report/"))
    case.route("instructor: marks.csv", staff("marks.csv"))
    case.route("instructor: send every score again", staff(""), {"do": "send"})
    case.route("instructor: erase a student", staff("students/1/"), {"do": "erase", "sure": "on"}, runs=1)


def api(case: Case, source: Path) -> None:
    problem, numbers = grader.problem(source), count()
    case.time("API: problem", lambda: grader.problem(source), served=False)
    case.time("API: display", lambda: problem.another()._repr_html_(), served=False)
    case.time("API: check", lambda: repr(problem.check(b1=next(numbers))), served=False)
    case.time("API: solution", lambda: problem.another().solution()._repr_html_(), served=False)


def measure(label: str) -> dict[str, tuple[float, float | None]]:
    students, n = map(int, label.split("x"))
    with tempfile.TemporaryDirectory() as scratch, MockLms() as lms:
        os.environ |= {"GRADER_HOME": scratch, "DATABASE_URL": "", "GRADER_RATE_LIMIT": "5000"}
        case, source = Case(Path(scratch)), Path(scratch, "kiln.yaml")
        source.write_text(EXERCISE % n, encoding="utf-8")
        api(case, source)
        record = issued(source, students)
        with Folder.open(case.scratch / "hw", create=True) as folder, folder.change() as change:
            change.store(RECORD, record)
        case.start("start: first")
        case.stop()
        case.start("start: again")
        try:
            admin, browser = grader.administration(), case.browser
            case.time("admin: links", lambda: admin.personal_links(case.scratch / "hw"), served=False)
            case.time("LTI registration", lambda: lms.register(browser, admin.invite(lms.url)), runs=1)
            picker = lms.launch(browser, "teacher", "Instructor", lms.linking)
            case.route("instructor: pick exercises", picker)
            offer = re.search(r"folder:\w+", browser.get(picker).text)[0]
            link = lms.add_link(browser, offer, attempts="100", shows_score="")
            page = lms.launch(browser, "teacher", "Instructor", link)
            submit_for_all(record, int(page.split("/")[2]))

            def staff(path: str) -> str:
                # Afresh, as a visit would lapse during a slow step.
                return lms.launch(browser, "teacher", "Instructor", link).replace("?", f"{path}?")

            practice(case, record)
            regrade(case, lms.launch(browser, "s0", claims=link), staff)
            homework(case, lms, link, staff)
            teaching(case, staff)
        finally:
            case.stop()
    return case.figures


def main() -> None:
    labels = sys.argv[1:] or CASES
    # Django can be set up only once in a process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        columns = list(pool.map(measure, labels))
    print(f"{'ms, and peak MB; students x n':<38}" + "".join(f"{label:>15}" for label in labels))
    for name in columns[0]:
        cells = (f"{ms:9,.0f}{f'{peak:6.0f}' if peak else '':>6}" for ms, peak in (c[name] for c in columns))
        print(f"{name:<38}{''.join(cells)}")


if __name__ == "__main__":
    main()
