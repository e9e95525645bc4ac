import csv
import json
import re

import pytest
from scipy import stats

import grader
from grader import GraderError, Student
from grader.course.people.folder_names import folder_names


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "home work é"


def test_writes_the_folder_and_a_key_that_matches_each_students_data(exercise_file, out):
    grader.build(exercise_file(), students=3, out=out)
    assert sorted(path.name for path in (out / "students/s002").iterdir()) == [
        "answers.txt",
        "plots.csv",
        "sheet.html",
    ]
    assert (out / "instructor/solutions/s002.html").exists()
    assert list(rows(out / "instructor/answers.csv")[0]) == ["student", "b1", "b0", "sigma2", "prediction"]
    assert all(0.6 <= float(row["beta1"]) <= 0.9 for row in rows(out / "instructor/parameters.csv"))
    slopes = [row for row in rows(out / "instructor/key.csv") if row["part"] == "b1"]
    assert len(slopes) == 3
    for key in slopes:
        data = rows(out / "students" / key["student"] / "plots.csv")
        slope = stats.linregress(*([float(row[name]) for row in data] for name in ("rain", "crop"))).slope
        assert float(key["answer"]) == pytest.approx(slope, rel=1e-10)
        assert 0.99 * slope < float(key["low"]) < slope < float(key["high"]) < 1.01 * slope


def test_nothing_handed_out_holds_a_key_a_band_a_parameter_or_the_seed(exercise_file, out):
    record = grader.build(exercise_file(), students=20, out=out).record
    for enrolled in record.students:
        handed_out = b"".join(contents(out / "students" / enrolled.folder).values()).decode()
        (variant,) = enrolled.variants
        secrets = [variant.truth.beta0, variant.truth.beta1, variant.truth.sigma]
        secrets += [number for question in variant.questions for number in (*question.key, *question.band[0])]
        shown = {
            float(number)
            for number in re.findall(r"\d+\.\d+", re.sub(r"(?s)<style.*</style>", "", handed_out))
        }
        assert not (shown - set(variant.y)) & {
            float(f"{abs(secret):.{digits}g}") for secret in secrets for digits in (3, 4, 6, 12)
        }
        assert record.seed not in handed_out


def test_a_sheet_needs_no_network_and_keeps_names_as_text(exercise_file, out):
    path = exercise_file(
        title="<i>T</i>",
        data={"x": {"name": "=x", "label": "<u>$a$", "range": [5, 45]}},
        show=["table", "plot", "file"],
    )
    grader.build(path, students=[Student("a", "<b>Ada</b>")], out=out)
    sheet = (out / "students/a/sheet.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Ada" in sheet
    assert "&lt;u&gt;$a$" in sheet
    assert not re.search(r"<i>|<u>|<script|<link|src=|url\(|href=\"(?!data:)", sheet)
    assert "<math" in sheet


def test_the_seed_is_fresh_unless_given_and_fixes_every_byte(exercise_file, tmp_path):
    path = exercise_file()
    seeds = [grader.build(path, students=2, out=tmp_path / name).record.seed for name in "ab"]
    assert seeds[0] != seeds[1]
    assert json.loads((tmp_path / "a/instructor/record.json").read_bytes())["seed"] == seeds[0]
    grader.build(path, students=2, out=tmp_path / "c", seed=seeds[0])
    assert contents(tmp_path / "c") == contents(tmp_path / "a")


def test_sharing_a_class_among_cores_changes_no_byte(exercise_file, tmp_path, monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: 1)
    monkeypatch.setattr("grader.course.building.DRAWN_TOGETHER", 50)
    for cores in (1, 2):
        monkeypatch.setattr("os.sched_getaffinity", lambda _, cores=cores: range(cores), raising=False)
        grader.build(exercise_file(), out=tmp_path / f"on{cores}", students=200, seed="s")
    assert contents(tmp_path / "on1") == contents(tmp_path / "on2")


def test_late_students_are_added_and_nothing_issued_changes(exercise_file, out, tmp_path):
    path = exercise_file()
    grader.build(path, students=[Student("b"), Student("c")], out=out, seed="s")
    (out / "students/b/answers.txt").write_text("b1: 0.7")
    (out / "instructor/answers.csv").write_text("student,b1\nc,0.8\n")
    before = contents(out / "students")
    (out / "students/c/sheet.html").unlink()
    built = grader.build(path, students=[Student("a"), Student("B")], out=out)
    assert (built.added, [each.student.id for each in built.record.students]) == (1, ["b", "c", "a"])
    assert contents(out / "students").items() > before.items()
    assert (out / "instructor/answers.csv").read_text() == "student,b1\nc,0.8\n"
    grader.build(path, students=[Student("a")], out=tmp_path / "alone", seed="s")
    assert contents(out / "students/a") == contents(tmp_path / "alone/students/a")


def test_what_would_change_issued_work_is_refused(exercise_file, out):
    grader.build(exercise_file(), students=2, out=out, seed="s")
    before = contents(out)
    with pytest.raises(GraderError, match="another seed"):
        grader.build(exercise_file(), students=3, out=out, seed="t")
    with pytest.raises(GraderError, match="its exercises are plots"):
        grader.build("birth-weight", students=3, out=out)
    with pytest.raises(GraderError, match="`data` of plots has changed"):
        grader.build(exercise_file(data={"n": 12}), students=3, out=out)
    assert contents(out) == before
    assert len(grader.build(students=3, out=out).record.students[2].variants[0].x) == 10


def test_a_folder_with_someone_elses_work_is_refused(exercise_file, out):
    (out / "students").mkdir(parents=True)
    with pytest.raises(GraderError, match="could be overwritten"):
        grader.build(exercise_file(), students=2, out=out)


def test_marking_reads_the_record_and_not_the_exercise_file(exercise_file, out, tmp_path):
    path = exercise_file()
    key = grader.build(path, students=1, out=out).record.students[0].variants[0].questions[0].key[0]
    path.unlink()
    (tmp_path / "answers.csv").write_text(f"student,b1\ns001,{key}\n")
    assert grader.grade(out, tmp_path / "answers.csv").results[0].points == 1


def test_a_newer_or_damaged_record_is_refused_by_name(exercise_file, out):
    grader.build(exercise_file(), students=1, out=out)
    record = out / "instructor/record.json"
    for content, cause in (
        (b'{"format": 99, "new": 1}', "format 99"),
        (record.read_bytes()[:500], "damaged"),
    ):
        record.write_bytes(content)
        with pytest.raises(GraderError, match=cause):
            grader.build(students=2, out=out)


def test_awkward_ids_cannot_escape_or_collide(exercise_file, out, tmp_path):
    ids = [
        "../x",
        "..",
        "/etc",
        "a\\b",
        "CON",
        "nul.txt",
        "COM¹",
        "Ab",
        "ab",
        "é",
        "e\u0301",
        "a.",
        "x" * 300,
        "007",
        "a@b.org",
    ]
    path = exercise_file()
    folders = [
        each.folder for each in grader.build(path, students=list(map(Student, ids)), out=out).record.students
    ]
    assert sorted(folders) == sorted(each.name for each in (out / "students").iterdir())
    assert len({folder.casefold() for folder in folders}) == len(ids)
    assert [name for name in ids if name in folders] == ["Ab", "é", "007", "a@b.org"]
    assert set(tmp_path.iterdir()) == {out, path}
    assert folder_names(["AB"], taken=folders) != ["AB"]


def test_warns_when_students_share_generated_data(exercise_file, out):
    narrow = {
        "n": None,
        "x": {"name": "x", "values": [1, 2, 3]},
        "y": {"name": "y", "decimals": 0},
        "beta0": 5,
        "beta1": 2,
        "sigma": 1,
    }
    built = grader.build(exercise_file(data=narrow, parts=["b1"]), students=100, out=out)
    assert any("share their data" in warning for warning in built.warnings)
    assert not grader.build(exercise_file(), students=100, out=out / "wide").warnings


def test_any_template_can_be_replaced(exercise_file, out, tmp_path):
    own = tmp_path / "own"
    (own / "parts").mkdir(parents=True)
    (own / "parts/b1.yaml").write_text("name: Steigung\nparts: {question: Wie steil?}")
    (own / "page.css").write_text("body { color: teal }")
    grader.build(exercise_file(), students=1, out=out, templates=own)
    grader.build(students=2, out=out)
    late_sheet = (out / "students/s002/sheet.html").read_text(encoding="utf-8")
    assert "Wie steil?" in late_sheet
    assert "teal" in late_sheet
    (own / "sheet.html.j2").write_text("{{ solutions }}")
    with pytest.raises(GraderError, match=r"sheet\.html\.j2.*'solutions' is undefined"):
        grader.build(exercise_file(), students=1, out=tmp_path / "leaky", templates=own)
    assert not (tmp_path / "leaky/students").exists()


def test_a_form_for_several_exercises_numbers_its_parts_as_the_sheet_does(exercise_file, out):
    grader.build([exercise_file("one"), exercise_file("two")], students=1, out=out)
    form = (out / "students/s001/answers.txt").read_text(encoding="utf-8")
    assert "# 1 (a) slope\none.b1:" in form and "# 2 (b) intercept\ntwo.b0:" in form


def test_a_short_table_that_the_class_shares_is_whole_and_not_called_personal(exercise_file, out, tmp_path):
    (tmp_path / "real.csv").write_text("rain,crop\n1,2\n2,5\n3,6\n4,6\n5,9\n", encoding="utf-8")
    data = dict.fromkeys(("n", "beta0", "beta1", "sigma")) | {"file": "real.csv", "x": {"name": "rain"}}
    grader.build(exercise_file(data=data), students=1, out=out)
    sheet = (out / "students/s001/sheet.html").read_text(encoding="utf-8")
    assert sheet.count("<table") == 1 and "you alone" not in sheet


@pytest.mark.parametrize("sigma", [0.0007, 0.00001])
def test_a_fit_too_close_to_mark_by_hand_is_refused(exercise_file, out, sigma):
    data = {"x": {"name": "u", "range": [1, 10], "decimals": 1}, "y": {"name": "v", "decimals": 6}}
    path = exercise_file(data=data | {"beta0": 1, "beta1": 2, "sigma": sigma}, parts=["b1", "sigma2"])
    with pytest.raises(GraderError, match=r"parts.*rounding moves sigma2 so far.*Raise sigma"):
        grader.build(path, students=1, out=out)


def test_an_instructors_tolerance_replaces_a_band_that_would_be_refused(exercise_file, out):
    data = {"y": {"name": "v", "decimals": 6}, "sigma": 0.00001}
    path = exercise_file(data=data, parts=["b1", {"ask": "sigma2", "tolerance": {"relative": 0.02}}])
    assert grader.build(path, students=1, out=out).added == 1


@pytest.mark.parametrize(
    ("first", "later", "added"),
    [
        ("id,name,email\n31,Ada Li,ada@x.org", "email,name\nada@x.org,Ada Li\nbo@x.org,Bo", ["bo@x.org"]),
        ("name\nAda Li", "id,name\n31,Ada Li\n32,Bo", ["32"]),
        ("id\n0031", "id\n31\n32", ["32"]),
        ("id\nAb", "id\nab", []),
        ("id\n0031", "id\n31\n0031", ["31"]),
        ("id,name\n31,Ada Li", "id,name\n32,Ada Li", ["32"]),
    ],
)
def test_a_student_whom_a_later_roster_gives_another_id_gets_no_second_variant(
    exercise_file, out, tmp_path, first, later, added
):
    for text in (first, later):
        (roster := tmp_path / "class.csv").write_text(text, encoding="utf-8")
        built = grader.build(exercise_file(), roster=roster, out=out)
    assert [each.student.id for each in built.record.students[1:]] == added
