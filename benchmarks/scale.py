"""Times every command once, for classes and data sets from tiny to huge.

`scale.py 300x40 1x5` runs just those cases: students, then rows in each one's data.
The case of 30,000 students needs about 8 GB of disk.
"""

import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import grader, report

from grader.export import TARGETS

CASES = ("1x5", "300x5", "3000x40", "30000x40", "1x10000", "300x1000", "300x10000")
MOST_ROWS_BY_HAND = 15
EXERCISE = """
title: Ferry fuel
story: "{{{{ company }}}} logged {{{{ n }}}} crossings from {{{{ city }}}}."
data:
  n: {n}
  x: {{name: load, label: cargo load, unit: tonnes, range: [120, 480], decimals: 0}}
  y: {{name: fuel, label: fuel used, unit: litres, decimals: 1}}
  beta0: [300, 360]
  beta1: [0.5, 0.8]
  sigma: [35, 50]
show: [{data}, plot]
parts:
  - ask: b1
  - ask: b0
  - ask: sigma2
  - {{ask: prediction, at: [200, 400]}}
  - ask: ci_b1
  - ask: slope_meaning
"""
# A child's peak memory starts at its parent's, so the answers are made in a process of their own.
ANSWER = """
import csv, sys
from grader.audit import simulated_answers
from grader.course.folder import Folder
with Folder.open("hw") as folder:
    record = folder.record()
answers = simulated_answers(record.blueprints()[0], [each.variants[0] for each in record.students])
table = csv.DictWriter(sys.stdout, ["student", *answers[0]])
table.writeheader()
table.writerows(own | {"student": each.student.id} for each, own in zip(record.students, answers))
"""


def commands(students: int, rows: int) -> Iterator[str]:
    """Each command line in turn, after writing the files that it needs."""
    text = EXERCISE.format(n=rows, data="table" if rows <= MOST_ROWS_BY_HAND else "file")
    Path("ferry.yaml").write_text(text, encoding="utf-8")
    people = "".join(f"s{each},Student {each},s{each}@example.edu\n" for each in range(students))
    Path("class.csv").write_text("id,name,email\n" + people, encoding="utf-8")
    yield "preview ferry.yaml"
    yield "check ferry.yaml"
    yield "build ferry.yaml --roster class.csv --out hw --seed benchmark"
    yield "solve hw/students/s0/ferry.csv --x load --y fuel"
    yield "proofread hw/students/s0/answers.txt"
    yield "handout hw sheets --out sheets.csv"
    with Path("answers.csv").open("wb") as answers:
        subprocess.run([sys.executable, "-X", "utf8", "-c", ANSWER], stdout=answers, check=True)
    yield "grade hw answers.csv"
    yield "explain hw s0"
    yield "override hw s0 b1 0.5 --reason benchmark"
    yield "regrade hw --drop b0"
    yield "gradebook hw --to moodle --out grades.csv"
    for target in TARGETS:
        yield f"export hw --to {target} --out exported"
    Path("late.csv").write_text("id\nlate\n", encoding="utf-8")
    yield "build --roster late.csv --out hw"
    yield "remove hw late"
    yield "build --roster class.csv --out hw --pdf"


def main(cases: tuple[str, ...]) -> None:
    for case in cases:
        students, rows = map(int, case.split("x"))
        print(f"{students:,} students, n = {rows:,}")
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            for command in commands(students, rows):
                report(f"  {command[:45]}", grader(*command.split(), runs=1))


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or CASES)
