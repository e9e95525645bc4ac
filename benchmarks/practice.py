"""Times `grader serve` over loopback: one student alone, then a whole class at once.

Usage: python benchmarks/practice.py [SECONDS]. The clients run in this process, on the server's cores.
"""

import asyncio
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from grader.practice.catalogue import Catalogue
from grader.practice.drill import Posed

STUDENTS, PAUSE, TIMEOUT = 300, 2.0, 30
# How a student's actions divide, and how often an answer is wrong.
ACTIONS = {"new problem": 1, "echo": 3, "check": 4, "hint": 1}
WRONG_SHARE = 0.35


@contextmanager
def server() -> Iterator[int]:
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "grader", "serve", "--port", "0"]
        environment = os.environ | {"GRADER_HOME": home, "DATABASE_URL": ""}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield int(re.search(r":(\d+)/", process.stdout.readline())[1])
            finally:
                process.terminate()


class Student:
    """Works through a problem whose answers are known here, and also asks for new ones."""

    def __init__(self, port: int, posed: Posed, seed: int) -> None:
        self.port, self.posed, self.random = port, posed, random.Random(seed)
        self.path = f"/practice/{posed.drill.slug}/{posed.number}/"
        self.right = {worked.id: worked.typed for worked in posed.solution.parts}
        self.form: dict[str, str] = {}
        self.place, self.cookie = 0, ""

    async def connect(self) -> None:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)

    async def request(self, path: str, form: dict[str, str] | None = None) -> None:
        body = urlencode(form or {})
        self.writer.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {self.cookie}\r\n"
            f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n"
            f"{'X-Changes-Only' if form else 'X-Page'}: 1\r\n\r\n{body}".encode()
        )
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        await self.reader.readexactly(int(re.search(r"Content-Length: (\d+)", head)[1]))
        if cookie := re.search(r"Set-Cookie: ([^;]+)", head):
            self.cookie = cookie[1]
        if location := re.search(r"Location: (\S+)", head):
            await self.request(location[1])
        elif " 200 " not in head[:14]:
            raise OSError(head.partition("\r")[0])

    def wrong(self, part: str) -> str:
        if self.right[part].isalpha():
            return "B" if self.right[part] == "A" else "A"
        factor = self.random.uniform(0.5, 0.9)
        return re.sub(r"\d[\d.]*", lambda found: f"{float(found[0]) * factor:.4g}", self.right[part], count=1)

    async def act(self, action: str) -> None:
        if action == "new problem":
            return await self.request(f"/practice/{self.posed.drill.slug}/")
        if action == "all wrong":
            return await self.request(self.path, {f"answer.{part}": self.wrong(part) for part in self.right})
        part = list(self.right)[self.place]
        is_wrong = self.random.random() < WRONG_SHARE
        if action != "hint":
            self.form[f"answer.{part}"] = self.wrong(part) if is_wrong else self.right[part]
        await self.request(self.path, self.form | {"do": "read" if action == "echo" else f"{action}:{part}"})
        if action == "check":
            self.form[f"checked.{part}"] = self.form[f"answer.{part}"]
            # A third of wrong answers are left standing, so that later checks have follow-through to do.
            if not is_wrong or self.random.random() < 1 / 3:
                self.place = (self.place + 1) % len(self.right)
                self.form = self.form if self.place else {}
        return None

    async def timed(self, action: str, since: float) -> float:
        await asyncio.wait_for(self.act(action), TIMEOUT)
        return 1000 * (time.perf_counter() - since)


async def alone(students: list[Student]) -> dict[str, list[float]]:
    times = defaultdict(list)
    for student in students:
        await student.connect()
        await student.request(student.path)
        for action in ("new problem", "check", "all wrong") * 3:
            times[action].append(await student.timed(action, time.perf_counter()))
        student.writer.close()
    return times


async def together(students: list[Student], seconds: float) -> tuple[list[float], int]:
    """Each reply is timed from when it was due to be asked for, so a stalled server cannot hide."""
    times: list[float] = []
    for student in students:
        await student.connect()
        await student.request(student.path)
    start = time.perf_counter()

    async def work(student: Student) -> None:
        due = start + student.random.uniform(0, PAUSE)
        while due < start + seconds:
            await asyncio.sleep(due - time.perf_counter())
            (action,) = student.random.choices(list(ACTIONS), list(ACTIONS.values()))
            times.append(await student.timed(action, due))
            due += PAUSE
        student.writer.close()

    outcomes = await asyncio.gather(*map(work, students), return_exceptions=True)
    return times, sum(outcome is not None for outcome in outcomes)


def main() -> None:
    seconds = min(float(sys.argv[1]) if len(sys.argv) > 1 else 20, 120)
    drills = Catalogue().drills
    with server() as port:
        students = [
            Student(port, drills[at % len(drills)].problem(1 + at // len(drills)), at)
            for at in range(STUDENTS)
        ]
        singly = asyncio.run(alone(students[: len(drills)]))
        times, errors = asyncio.run(together(students, seconds))
    for action, label in (
        ("new problem", "A new problem"),
        ("check", "A check"),
        ("all wrong", "Every part wrong"),
    ):
        print(f"{label:<34}median {statistics.median(singly[action]):6.1f} ms   target 30 ms")
    slow = statistics.quantiles(times, n=20)[-1]
    print(
        f"{STUDENTS} students, {len(times):,} actions".ljust(34)
        + f"median {statistics.median(times):6.1f} ms"
    )
    print(f"{'':<34}95%    {slow:6.1f} ms   target 200 ms")
    print(f"{'':<34}errors {errors:6}      target 0")


if __name__ == "__main__":
    main()
