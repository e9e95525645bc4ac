import csv
import zipfile
from pathlib import Path

import pytest

ROSTERS = Path(__file__).parents[1] / "course" / "rosters"


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_from_a_moodle_worksheet_to_its_gradebook(run, homework, exercise_file, tmp_path):
    homework.folder = tmp_path / "moodle"
    worksheet = ROSTERS / "moodle_worksheet.csv"
    run("build", exercise_file(), "--roster", worksheet, "--out", "moodle", "--seed", "1")
    assert run("handout", "moodle", "sheets", "--out", "sheets.zip").exit_code == 0
    with zipfile.ZipFile("sheets.zip") as archive:
        assert len(archive.namelist()) == 6
        assert b"student: ada@example.com" in archive.read("Ada Example_71_assignsubmission_file_answers.txt")

    graded = run("grade", "moodle", homework.answers({"ada@example.com": {"b0": "on paper", "sigma2": ""}}))
    assert "Ada Example (ada@example.com), b0: 'on paper'" in graded.stdout
    assert "Total: 2 -> 3" in run("override", "moodle", "ada example", "b0", 1, "--reason", "Seen").stdout
    assert "Reason: Seen" in " ".join(run("explain", "moodle", "Ada Example").stdout.split())

    tried = run("regrade", "moodle", "--drop", "b1", "--dry-run").stdout
    assert "0 up, 1 down" in tried
    assert "3/4 -> 2/3" in tried
    assert "0 down" in run("regrade", "moodle", "--drop", "b1", "--no-lower").stdout
    assert "Nothing to change" in run("regrade", "moodle", "--drop", "b1").stdout

    written = run("gradebook", "moodle", "--template", worksheet, "--out", "grades.csv")
    assert "1 student with no submission" in written.stdout
    header, ada = rows("grades.csv")
    assert (ada[0], ada[header.index("Grade")]) == ("Participant 71", "75")
    run("handout", "moodle", "feedback", "--out", "feedback.zip")
    with zipfile.ZipFile("feedback.zip") as archive:
        (name,) = archive.namelist()
        assert name.startswith("Ada Example_71_")
        assert b"<b>2.25</b> out of 3" in archive.read(name)


def test_a_mail_merge_gives_each_student_only_their_own(run, homework):
    (homework.folder / "students/ada/key.csv").write_text("strayed", encoding="utf-8")
    run("handout", "hw", "sheets", "--out", "merge.csv")
    table = rows("merge.csv")[1:]
    assert len(table) == 5
    for student, _, _, *files in table:
        assert {Path(each).parent.name for each in files} == {student}
        assert sorted(Path(each).name for each in files) == ["answers.txt", "plots.csv", "sheet.html"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("explain hw nobody", "not in this class"),
        ("explain nowhere ada", "not an assignment folder"),
        ("override hw ada b1 1", "--reason"),
        ("override hw ada b1 --reason x", "either POINTS or --remove"),
        ("regrade hw", "Name the edited"),
        ("regrade hw --drop b2", "not a part"),
        ("regrade hw --drop plots", "no points"),
        ("gradebook hw --out g.csv", "did not come from an LMS"),
        ("gradebook hw --to moodle --out hw/results/grades.csv", "own files"),
        ("gradebook hw --template answers.csv --out answers.csv", "would be overwritten"),
        ("handout hw feedback --out f.csv", "no feedback pages"),
        ("handout hw sheets --out s.zip", "grading worksheet"),
        ("handout hw sheets --out s.txt", ".zip or .csv"),
    ],
)
def test_bad_input(run, homework, arguments, message):
    homework.grade({"ada": {}})
    result = run(*arguments.split())
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_demo_ends_on_the_report_without_opening_it(run, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", lambda address: pytest.fail("there is no terminal"))
    output = run("demo").stdout
    assert "report.html" in output.splitlines()[-1]
    assert "1 submission with answers that fit another" in output
    assert "What to reteach" in (tmp_path / "demo/results/report.html").read_text(encoding="utf-8")
