"""Graded work under strain, on loopback: a deadline rush, then kills and a failing LMS.

Usage: python benchmarks/deadline.py [rush|faults] [STUDENTS]. It uses SQLite, or else the empty, disposable
PostgreSQL database in DATABASE_URL. The students and the LMS run in this process, on the server's cores.
"""

import asyncio
import csv
import os
import random
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import msgspec
import requests
from mock_lms import Browser, MockLms

from grader.audit import simulated_answers
from grader.course.record import Record
from grader.exercise.variant import Variant

EXERCISE, STUDENTS_A_SECOND, MOST_STUDENTS = "birth-weight", 50, 2_000
FAULTS = {None: 60, 500: 10, 503: 5, 409: 10, 401: 2, "silence": 4, "late": 4, "lost reply": 5}
LONGEST_WAIT = 300
REPORT_SECONDS = 60  # how often an open page says that it is open


class Server:
    """`grader serve`, which can be killed and started again on the same port and database."""

    def __init__(self, home: Path, database: str = "", workers: int = 2) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.home, self.database, self.workers = home, database, workers
        self.browser, self.log = Browser(f"http://127.0.0.1:{self.port}"), home / "log"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("GRADER_")
        }
        self.environment |= {
            "GRADER_HOME": str(home),
            "DATABASE_URL": database,
            "GRADER_LMS_TIMEOUT": "1",
            "GRADER_RATE_LIMIT": "5000",
        }

    def __enter__(self) -> "Server":
        command = [
            sys.executable,
            "-m",
            "grader",
            "serve",
            f"--port={self.port}",
            f"--workers={self.workers}",
        ]
        for _ in range(10):
            with self.log.open("ab") as log:
                self.process = subprocess.Popen(
                    command, env=self.environment, stdout=subprocess.PIPE, stderr=log
                )
            with self.process.stdout as output:
                if any(line.startswith(b"Serving") for line in output):
                    return self
            # A killed server's workers can hold the port for a moment longer.
            self.process.wait()
        raise RuntimeError(self.log.read_text(encoding="utf-8"))

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def admin(self, *arguments: object) -> str:
        command = [sys.executable, "-m", "grader", "admin", *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, encoding="utf-8").strip()

    def rows(self, query: str) -> list[tuple]:
        """Straight from the database, so that the server is not taken at its word."""
        if self.database:
            import psycopg

            connection = psycopg.connect(self.database)
        else:
            import sqlite3

            connection = sqlite3.connect(self.home / "grader.sqlite3")
        try:
            with connection:
                return connection.execute(query).fetchall()
        finally:
            connection.close()


class Class:
    """Students who have opened one LMS activity, each with believable answers for every attempt."""

    def __init__(self, server: Server, lms: MockLms, size: int, attempts: int) -> None:
        self.server, self.lms, browser = server, lms, server.browser
        lms.register(browser, server.admin("invite", lms.url))
        self.link = link = lms.add_link(browser, EXERCISE, attempts=str(attempts))
        self.names = [f"u{number}" for number in range(size)]
        with ThreadPoolExecutor(4) as pool:
            pages = pool.map(lambda name: lms.launch(browser, name, claims=link), self.names)
            self.pages = dict(zip(self.names, pages, strict=True))
        ((self.id, rules),) = server.rows(
            "SELECT id, rules FROM homework_assignment ORDER BY id DESC LIMIT 1"
        )
        # Each student's page holds this, and sends it with every form.
        self.proofs = dict(
            server.rows(
                "SELECT student, proof FROM homework_visit JOIN homework_work ON work_id = homework_work.id "
                f"WHERE assignment_id = {self.id}"
            )
        )
        (blueprint,) = msgspec.json.decode(rules, type=Record).blueprints()
        stored = dict(
            server.rows(
                "SELECT student, variants FROM homework_work JOIN homework_issued ON work_id = id "
                f"WHERE assignment_id = {self.id}"
            )
        )
        variants = [msgspec.json.decode(stored[name], type=list[Variant])[0] for name in self.names]
        self.answers: dict[str, list[dict[str, str]]] = {name: [] for name in self.names}
        for attempt in range(attempts):
            typed = simulated_answers(blueprint, variants, attempt, mistaken=0.25, blank=0, unreadable=0)
            for name, own in zip(self.names, typed, strict=True):
                # The spaces make each attempt differ from the last, as the same answers would count once.
                self.answers[name].append(
                    {f"{EXERCISE}.{part}": text + " " * attempt for part, text in own.items()}
                )

    def form(self, name: str, attempt: int) -> dict[str, str]:
        typed = {f"answer.{part}": text for part, text in self.answers[name][attempt].items()}
        return typed | {"do": "submit", "proof": self.proofs[name]}

    def missing(self, acknowledged: list[tuple[str, int]]) -> tuple[int, int]:
        """How many acknowledged submissions are not stored as typed, and how many are stored twice."""
        rows = self.server.rows(
            "SELECT student, answers FROM homework_attempt JOIN homework_work ON work_id = homework_work.id "
            f"WHERE assignment_id = {self.id}"
        )
        stored = Counter((name, bytes(answers)) for name, answers in rows)
        counts = [stored[name, msgspec.json.encode(self.answers[name][at])] for name, at in acknowledged]
        return counts.count(0), sum(count > 1 for count in counts)

    def disagreeing(self) -> int:
        """Once the outbox is empty: how many of the LMS's grades differ from a fresh marking of the class."""
        end = time.monotonic() + LONGEST_WAIT
        while self.server.rows("SELECT 1 FROM homework_score WHERE is_waiting") and time.monotonic() < end:
            time.sleep(0.25)
        staff_page = self.lms.launch(self.server.browser, "teacher", "Instructor", self.link)
        table = self.server.browser.get(staff_page.replace("?", "grades.csv?")).text
        rows = list(csv.DictReader(table.removeprefix("\ufeff").splitlines()))
        assert len(rows) == len(self.names)
        return sum(
            abs(
                (self.lms.grades.get(("1", row["student"]), -1))
                - float(row["points"]) / float(row["max_points"])
            )
            > 1e-9
            for row in rows
        )


async def _post(port: int, path: str, form: dict[str, str], due: float, statuses: tuple[int, ...]) -> float:
    """Milliseconds from when the form was meant to go until its reply, or the page that follows, has come."""
    await asyncio.sleep(due - time.perf_counter())
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for status, (method, body) in zip(statuses, (("POST", urlencode(form)), ("GET", "")), strict=False):
        writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        if length := re.search(r"Content-Length: (\d+)", head):
            await reader.readexactly(int(length[1]))
        if f" {status} " not in head[:14]:
            raise OSError(head.partition("\r")[0])
        path = location[1] if (location := re.search(r"Location: (\S+)", head)) else path
    writer.close()
    return 1000 * (time.perf_counter() - due)


def rush(server: Server, size: int) -> bool:
    seconds = size / STUDENTS_A_SECOND

    async def everyone() -> list[float | BaseException]:
        start, chance = time.perf_counter() + 0.5, random.Random(1)
        clicks = [
            _post(server.port, path, group.form(name, 0), start + chance.uniform(0, seconds), (303, 200))
            for name, path in group.pages.items()
        ]
        reports = [
            _post(server.port, "/homework/still-open/", {"proof": proof}, start + due, (204,))
            for proof in group.proofs.values()
            if (due := chance.uniform(0, REPORT_SECONDS)) < seconds
        ]
        sent = (asyncio.wait_for(each, 90) for each in clicks + reports)
        return await asyncio.gather(*sent, return_exceptions=True)

    with MockLms() as lms, server:
        group = Class(server, lms, size, 1)
        # As if every page had been reporting since its launch.
        server.rows("UPDATE homework_visit SET seen = CURRENT_TIMESTAMP RETURNING id")
        replies = asyncio.run(everyone())
        times = [each for each in replies[:size] if isinstance(each, float)]
        errors = sum(not isinstance(each, float) for each in replies)
        ended = time.monotonic()
        (lost, _), wrong = group.missing([(name, 0) for name in group.names]), group.disagreeing()
        drained = time.monotonic() - ended
    print(f"Rush: {size:,} students in {seconds:g} s, each a submission and the page after it")
    print(f"  meanwhile {len(replies) - size:,} open pages reported")
    print(f"  median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"  95% under {statistics.quantiles(times, n=20)[-1]:.0f} ms   target 300 ms")
    print(f"  the LMS had every score {drained:.0f} s after the last reply")
    print(f"  errors {errors}, lost {lost}, LMS grades that differ {wrong}   target 0")
    return not (errors or lost or wrong)


class Survived(NamedTuple):
    acknowledged: int
    interrupted: int
    lost: int
    doubled: int
    disagreeing: int
    cleared: int
    lms_answers: Counter


def survive(
    server: Server, submissions: int, kills: int, faults: dict[int | str | None, int] = FAULTS
) -> Survived:
    """Each student submits twice, and sends again whatever gets no reply, as they would by reloading."""
    chance, acknowledged, interrupted = random.Random(2), [], set()
    end = time.monotonic() + LONGEST_WAIT

    def work(name: str) -> None:
        for at in range(len(group.answers[name])):
            while (name, at) not in acknowledged and time.monotonic() < end:
                try:
                    if server.browser.post(group.pages[name], group.form(name, at)).status_code != 303:
                        return
                    acknowledged.append((name, at))
                except requests.RequestException:
                    interrupted.add((name, at))
                    time.sleep(0.2)

    with MockLms(lambda: chance.choices(list(faults), list(faults.values()))[0]) as lms, server:
        group = Class(server, lms, submissions // 2, 2)
        with ThreadPoolExecutor(min(8, submissions // 4)) as pool:
            working = [pool.submit(work, name) for name in group.names]
            for kill in range(1, kills + 1):
                while len(acknowledged) < kill * submissions / (kills + 1) and not all(
                    each.done() for each in working
                ):
                    time.sleep(0.002)
                server.__exit__()
                server.__enter__()
        group.disagreeing()
        # A request that the LMS is still sitting on could yet overwrite a newer score.
        time.sleep(lms.silence * bool(faults.get("late")))
        cleared = sum(None in grades for grades in lms.history.values())
        checks = *group.missing(acknowledged), group.disagreeing(), cleared
    return Survived(len(acknowledged), len(interrupted), *checks, lms.answered)


def faults(server: Server, size: int) -> bool:
    kills = 10
    found = survive(server, size, kills)
    print(f"Faults: {size:,} submissions, with the server killed {kills} times")
    print(f"  acknowledged {found.acknowledged}, of which {found.interrupted} had to be sent again")
    print(f"  the LMS answered {dict(found.lms_answers)}")
    print(f"  lost {found.lost}, stored twice {found.doubled}   target 0")
    print(f"  LMS grades that differ {found.disagreeing}, ever cleared {found.cleared}   target 0")
    return found.acknowledged == size // 2 * 2 and not any(found[2:6])


def main() -> None:
    size = min(next((int(word) for word in sys.argv[1:] if word.isdecimal()), 1_000), MOST_STUDENTS)
    trials = [trial for trial in (rush, faults) if trial.__name__ in sys.argv] or [rush, faults]
    database = os.environ.get("DATABASE_URL", "")
    print("PostgreSQL" if database else "SQLite")
    with tempfile.TemporaryDirectory() as home:
        server = Server(Path(home), database)
        passed = [trial(server, size) for trial in trials]
        print(server.log.read_text(encoding="utf-8")[-3000:], end="")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
