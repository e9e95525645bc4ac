import random

import pytest
from msgspec import structs

import grader
from grader import GraderError
from grader.course.decisions import Decisions
from grader.course.folder import Folder
from grader.course.regrading import plan_regrade
from grader.course.results import mark_class
from grader.course.rules import revised
from grader.course.submission import Submission
from grader.exercise.schema import Tolerance

EXACT, LOOSE = {"tolerance": {"absolute": 0}}, {"tolerance": {"relative": 0.2}}


@pytest.fixture
def edited(exercise_file):
    """The plain exercise with keys added to some parts. None removes a part."""

    def write(**changes):
        parts = [{"ask": "b1"}, {"ask": "b0"}, {"ask": "sigma2"}, {"ask": "prediction", "at": 30}]
        wanted = ((part, changes.get(part["ask"], {})) for part in parts)
        return exercise_file(parts=[part | more for part, more in wanted if more is not None])

    return write


def sigma2(homework, student, factor=1.0):
    return {"sigma2": f"{float(homework.key(student)['sigma2']) * factor:.4g}"}


def test_a_dry_run_shows_what_the_real_one_does_and_data_never_change(homework, edited):
    homework.grade({"ada": sigma2(homework, "ada", 1.17), "bo": {}}, feedback=True)
    before = homework.files()
    planned = grader.regrade(homework.folder, edited(sigma2=LOOSE), dry_run=True)
    assert homework.files() == before
    done = grader.regrade(homework.folder, edited(sigma2=LOOSE))
    assert done.changes == ("sigma2: tolerance default -> {relative: 0.2}",)
    assert planned.moves == done.moves
    assert [move[1:] for move in done.moves] == [(3, 4, 25), (4, 4, 0)]
    assert any("tolerance on sigma2" in warning for warning in done.warnings)
    assert homework.points() == {"ada": 4, "bo": 4}
    assert "<b>4</b> out of 4" in homework.page("feedback/ada.html")
    row = next(row for row in homework.table("instructor/key.csv") if row["part"] == "sigma2")
    assert float(row["high"]) == pytest.approx(1.2 * float(row["answer"]))
    after = homework.files()
    assert all(after[name] == content for name, content in before.items() if name.startswith("students/"))
    assert [each.variants for each in done.record.students] == [
        each.variants for each in done.before.students
    ]


def test_partial_credit(homework, edited):
    homework.grade({"ada": sigma2(homework, "ada", 8 / 10)})
    grader.regrade(homework.folder, edited(sigma2={"credit": {"divide-by-n": 0.5}}))
    assert homework.points() == {"ada": 3.5}


@pytest.mark.parametrize("by_file", [True, False])
def test_a_dropped_part_stays_dropped_and_late_students_can_join(homework, edited, by_file):
    homework.grade({"ada": {"b0": ""}, "bo": {"sigma2": ""}})
    source = edited(b0=None) if by_file else edited()
    done = grader.regrade(homework.folder, source, drop=[] if by_file else ["b0"])
    assert [move[1:3] for move in done.moves] == [(3, 3), (3, 2)]
    assert (done.record.max_points, homework.mark("bo", "b0")["change"]) == (3, "dropped")
    grader.build(source, out=homework.folder, students=[grader.Student("late")])
    homework.grade({"late": {}})
    assert homework.points() == {"ada": 3, "bo": 2, "late": 3}
    again = grader.regrade(homework.folder, edited(b0={"points": 2}))
    assert "stays dropped" in again.notes[0]
    assert grader.regrade(homework.folder, restore="b0").record.max_points == 5


def test_the_promise_holds_in_later_runs_but_not_for_new_answers(homework, edited):
    rounded = {student: sigma2(homework, student) for student in ("ada", "bo", "cy")}
    homework.grade({student: rounded[student] for student in ("ada", "bo")})
    assert grader.regrade(homework.folder, edited(sigma2=EXACT), dry_run=True).moves[0].after == 3
    assert grader.regrade(homework.folder, edited(sigma2=EXACT), no_lower=True).spared == 2
    homework.grade(rounded | {"bo": {"sigma2": "1"}}, feedback=True)
    assert homework.points() == {"ada": 4, "bo": 3, "cy": 3}
    assert homework.mark("ada", "sigma2")["change"] == "kept"
    assert "keep your earlier mark" in homework.page("feedback/ada.html")
    grader.regrade(homework.folder, edited(sigma2=EXACT | {"points": 2}))
    assert homework.points()["ada"] == 5


def test_the_promise_keeps_a_percentage_when_weights_change(homework):
    answers = {"ada": {"sigma2": ""}, "bo": {}}
    homework.grade(answers)
    grader.regrade(homework.folder, drop="b0", no_lower=True)
    homework.grade(answers)
    assert homework.points() == {"ada": 2.25, "bo": 3}
    grader.override(homework.folder, "ada", "sigma2", 1, reason="On paper")
    assert homework.points()["ada"] == 3
    grader.override(homework.folder, "ada", "sigma2", None, reason="Not theirs")
    grader.regrade(homework.folder, restore="b0")
    assert homework.points() == {"ada": 3, "bo": 4}


def test_no_run_of_promised_changes_lowers_anyone(homework):
    chance = random.Random(1)
    with Folder.open(homework.folder) as folder:
        record, decisions = folder.record(), Decisions()
    received = [
        Submission(
            each.student.id,
            {
                f"plots.{question.id}": f"{question.key[0] * chance.choice([1, 1, 1.1, 0.8]):.4g}"
                for question in each.variants[0].questions
            },
            "",
        )
        for each in record.students
    ]
    shares = [result.points / record.max_points for result in mark_class(record, received)]
    for _ in range(12):
        parts = tuple(
            structs.replace(
                part,
                points=chance.choice([1, 1 / 3, 2.5]),
                tolerance=chance.choice([None, Tolerance(relative=0), Tolerance(relative=0.15)]),
            )
            for part in record.exercises[0].parts
        )
        drop = [f"plots.{chance.choice(parts).id}"]
        restore = set(record.dropped) - set(drop)
        after = revised(record, [structs.replace(record.exercises[0], parts=parts)], drop, restore)
        record, decisions = after, plan_regrade(record, after, received, decisions, no_lower=True).decisions
        now = [result.points / record.max_points for result in mark_class(record, received, decisions)]
        assert all(was - 1e-7 <= share <= 1 + 1e-7 for was, share in zip(shares, now, strict=True))
        shares = now
    assert decisions.kept
    assert decisions.top_ups


def test_a_problem_set_can_be_reweighted_before_any_answers(homework, edited, tmp_path):
    edited()
    (tmp_path / "set.yaml").write_text("exercises: [{exercise: plots.yaml, points: 10}]", encoding="utf-8")
    assert grader.regrade(homework.folder, tmp_path / "set.yaml").moves == ()
    homework.grade({"ada": {"b1": ""}})
    assert homework.points() == {"ada": 7.5}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"data": {"n": 12}}, "`data.n` has changed"),
        ({"story": "New."}, "`story` has changed"),
        ({"figures": 4}, "`figures` has changed"),
        ({"parts": ["b1", "r2"]}, "r2 has been added"),
        ({"parts": [{"ask": "prediction", "at": 31}]}, "`at` of the part prediction"),
        ({"parts": ["b0", "b1"]}, "order of its parts"),
        ({"parts": [{"ask": "b1", "points": 0}]}, "no points"),
        ({"name": "copy"}, "rename the file"),
    ],
)
def test_other_changes_are_refused(homework, exercise_file, keys, message):
    before = homework.files()
    with pytest.raises(GraderError, match=message):
        grader.regrade(homework.folder, exercise_file(**keys))
    assert homework.files() == before
