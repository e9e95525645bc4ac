"""The exported autograder, run in a folder laid out as Gradescope's /autograder."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.errors import GraderError
from grader.render.solution import rounded

needs_bash = pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")

FIRST, SECOND = {"email": "ZQ0@uni.example", "id": 7, "sid": None}, {"email": "zq1@uni.example"}
STRANGER = {"email": "prof@uni.example", "name": "Zorblat Quux0"}


class Container:
    def __init__(self, root, record, archive):
        self.root, self.record, self.archive = root, record, archive
        self.history = []
        # The package is left in the zip, as only a run after setup.sh uses it.
        archive.extractall(root / "source", [name for name in archive.namelist() if "/" not in name])
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)

    def keys(self, student=0):
        return {each.id: each.key[0] for each in self.record.students[student].variants[0].questions}

    def form(self, owner=0, **changes):
        answers = (
            {"student": f"id{owner}x"} | {k: rounded(v, 5) for k, v in self.keys(owner).items()} | changes
        )
        return "".join(f"{label}: {text}\n" for label, text in answers.items())

    def lay_out(self, files, users=(FIRST,)):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, content in ({"answers.txt": files} if isinstance(files, str) else files).items():
            (path := self.root / "submission" / name).parent.mkdir(exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        earlier = [each | {"results": None} for each in self.history[:-1]] + self.history[-1:]
        metadata = {"created_at": self._now(), "users": users, "previous_submissions": earlier, "new": {}}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")

    def _now(self):
        return f"2027-01-01T10:{len(self.history):02d}:00.000000-07:00"

    def results(self):
        results = json.loads((self.root / "results/results.json").read_text(encoding="utf-8"))
        self.history.append(
            {"submission_time": self._now(), "score": str(score(results)), "results": results}
        )
        return results

    def submit(self, files, users=(FIRST,)):
        self.lay_out(files, users)
        grader.autograde(self.root)
        return self.results()

    def run(self, script, path):
        environment = os.environ | {
            "AUTOGRADER_ROOT": str(self.root),
            "PATH": os.pathsep.join(map(str, path)),
        }
        return subprocess.run(script, env=environment, cwd=self.root, capture_output=True, text=True)


def score(results):
    return results.get("score", sum(test["score"] for test in results["tests"]))


def visible(results):
    return results | {"tests": [test for test in results["tests"] if test["visibility"] == "visible"]}


def named(results, name):
    return next(test for test in results["tests"] if test["name"].startswith(name))


@pytest.fixture
def container(issue, zipped, exercise_file, tmp_path):
    def make(**options):
        record = issue([exercise_file()], 3)
        return Container(tmp_path / "auto grader", record, zipped(record, "gradescope", **options)[0])

    return make


def test_the_zip(container):
    archive = container().archive
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
        assert archive.read(name).startswith(b"#!/usr/bin/env bash\n") and b"\r" not in archive.read(name)
    assert {"package/grader/marking/marker.py", "package/grader/templates/reasons.yaml"} <= set(
        archive.namelist()
    )
    assert b"Zorblat" not in archive.read("assignment.json")
    assert b"secret-seed" not in archive.read("assignment.json")
    assert b"numpy" in archive.read("requirements.txt") and b"pytest" not in archive.read("requirements.txt")


def test_marks_with_follow_through_and_hints_after_publication(container):
    box = container()
    keys, variant = box.keys(), box.record.students[0].variants[0]
    slope = 1.5 * keys["b1"]
    intercept = (sum(variant.y) - slope * sum(variant.x)) / 10
    results = box.submit(
        box.form(b1=slope, b0=intercept, sigma2=0.8 * keys["sigma2"], prediction=intercept + 30 * slope)
    )
    assert [named(results, part)["score"] for part in keys] == [0, 1, 0, 1]
    assert "follows correctly" in named(results, "b0")["output"]
    assert "matches no mistake" not in named(results, "sigma2")["output"]
    assert "Answer: " in named(results, "Worked solution")["output"]
    assert [test["visibility"] for test in results["tests"]] == ["visible"] + ["after_published"] * 5
    assert score(box.submit(box.form())) == 4


def test_what_is_visible_does_not_depend_on_the_key(container):
    """The same text, right for one student and wrong for the other, must look the same to both."""
    box = container()
    keys, codes = box.keys(), [each.variants[0].code for each in box.record.students]
    ambiguous = f"{0.8 * keys['sigma2']:.3f}".replace(".", ",")
    for form in (box.form(student=""), f"sigma2: {ambiguous}", "b1: <b>x</b>\nb2: 4\nb0: 1"):
        own, other = (json.dumps(visible(box.submit(form, [user]))) for user in (FIRST, SECOND))
        assert own == other.replace("id1x", "id0x").replace(codes[1], codes[0])
        assert "score" not in json.loads(own) and json.loads(own)["output_format"] == "text"
    assert "b0: read as 1" in own and "is not a part" in own


def test_instant_marks_up_to_a_limit(container):
    box = container(attempts=2)
    assert "did not use an attempt" in box.submit({"scan.pdf": b"%PDF"})["output"]
    box.history.insert(
        0, {"submission_time": "2026-01-01T00:00:00Z", "score": None, "autograder_error": True}
    )
    first = box.submit(box.form(b1="", b0=""))
    assert "2 out of 4. This was attempt 1 of 2" in first["output"]
    assert score(visible(first)) == 2 and "Worked solution:" not in json.dumps(visible(first))
    assert "attempt 2 of 2" in box.submit(box.form(b1=""))["output"]
    for _ in range(2):
        late = box.submit(box.form())
        assert score(late) == 3 and "limit of 2" in late["output"]
        assert named(late, "b1")["score"] == 0 and named(late, "Worked")["visibility"] == "after_published"


def test_a_regrade_does_not_count_later_submissions(container):
    box = container(attempts=1)
    box.history = [{"submission_time": "2027-06-01T00:00:00Z", "score": 0}]
    assert score(box.submit(box.form())) == 4


def test_attempts_must_be_positive(container):
    with pytest.raises(GraderError, match="at least 1"):
        container(attempts=0)


def test_the_student_comes_from_the_metadata(container):
    box = container()
    assert score(box.submit(box.form(1), [{"email": "alias@home.example", "sid": "id1x"}])) == 4
    assert score(box.submit(box.form(1), [SECOND | {"sid": "id0x"}])) == 4
    copied = box.submit(box.form(1))
    assert score(copied) < 4 and "sheet of id0x" in copied["output"] and "somebody else" in copied["output"]


def test_a_group_is_marked_on_one_members_data(container):
    box = container()
    for users in ([FIRST, SECOND, STRANGER], [STRANGER, SECOND, FIRST]):
        results = box.submit(box.form(1), users)
        assert score(results) == 4 and "prof@uni.example" in results["output"]
        assert "sheet of id0x" in box.submit(box.form(2), users)["output"]


@pytest.mark.parametrize(
    ("users", "message"), [([], "test run"), (None, "test run"), ([STRANGER], "not on the roster")]
)
def test_nobody_on_the_roster(container, users, message):
    box = container(attempts=3)
    results = box.submit(box.form(), users)
    assert score(results) == 0 and message in results["output"]
    (trial,) = results["tests"]
    assert trial["visibility"] == "hidden" and "4 out of 4" in trial["output"]


def test_misnamed_nested_and_zipped_forms(container, tmp_path):
    box = container()
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as packed:
        packed.writestr("id0x/answers.txt", box.form())
    for files in (
        {"hw/Answers (1).TXT": box.form().encode("utf-16"), "fit.R": "b1 = coef(fit)[2]"},
        {"answers.txt": box.form(), "notes.txt": "b1: 5", "__MACOSX/answers.txt": "b1: 6"},
        {"answers.txt": "student: id0x\nb1: \n", "answers.txt.txt": box.form()},
        {"work.zip": (tmp_path / "work.zip").read_bytes()},
    ):
        assert score(box.submit(files)) == 4


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "No file was sent"),
        ({"scan.pdf": b"%PDF"}, "You sent: scan.pdf"),
        ({"answers.txt": b"{\\rtf1 b1: 2}"}, "\nanswers.txt: is a formatted document"),
        ({"answers.txt": b"b1: 1" * 300_000}, "1,000,000"),
        ({"a.txt": "b1: 1", "b.txt": "b1: 2"}, "different answers: a.txt, b.txt"),
    ],
    ids=["none", "scan", "rtf", "huge", "two"],
)
def test_no_usable_form(container, files, message):
    results = container().submit(files)
    assert score(results) == 0 and message in results["output"]


@needs_bash
def test_a_link_out_of_the_submission_is_not_read(container):
    box = container()
    box.lay_out({})
    (box.root / "source/other.txt").write_text(box.form(), encoding="utf-8")
    (box.root / "submission/answers.txt").symlink_to(box.root / "source/other.txt")
    grader.autograde(box.root)
    assert score(box.results()) == 0


@pytest.mark.slow
def test_the_whole_bank(bank_record, zipped, tmp_path):
    record = structs.replace(bank_record, students=bank_record.students[:1])
    box = Container(tmp_path, record, zipped(record, "gradescope")[0])
    results = box.submit("".join(f"{exercise}.{part}: 1\n" for exercise, part in record.parts))
    assert sum(test["max_score"] for test in results["tests"]) == pytest.approx(record.max_points)
    assert len(results["tests"]) == 1 + len(record.parts) + len(record.exercises)


@needs_bash
def test_without_setup_the_grader_on_path_is_used_and_a_failure_still_reports(container):
    box, path = container(), [Path(sys.executable).parent, *os.get_exec_path()]
    box.lay_out(box.form())
    assert box.run(["./run_autograder"], path).returncode == 0
    assert score(box.results()) == 4
    (box.root / "submission_metadata.json").write_text("{", encoding="utf-8")
    assert "submission_metadata.json: cannot be read" in box.run(["./run_autograder"], path).stderr
    assert "The autograder failed" in box.results()["output"]


@needs_bash
@pytest.mark.shared
def test_setup_on_an_image_whose_python_is_too_old(container, tmp_path):
    """Installs the real dependencies. Only the image is a stand-in: its apt-get provides this Python."""
    box, image = container(), tmp_path / "bin"
    box.archive.extractall(box.root / "source")
    image.mkdir()
    for tool in ("bash", "cat", "ln", "mkdir", "rm", "touch"):
        (image / tool).symlink_to(shutil.which(tool))
    link = f'ln -s "{Path(sys.executable).resolve()}" "{image}/python3.11"'
    installs = f'case "$*" in update*) ;; *python3.11-venv) {link};;'
    for name, script in (("python3", "exit 1"), ("apt-get", f"{installs} *) exit 100;; esac")):
        (image / name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (image / name).chmod(0o755)
    setup = box.run(["bash", "source/setup.sh"], [image])
    assert setup.returncode == 0, setup.stderr
    box.lay_out(box.form())
    assert box.run(["./run_autograder"], [image]).stderr == ""
    assert score(box.results()) == 4
