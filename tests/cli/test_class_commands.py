import csv
import os
import re
import shlex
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
        ("explain . ada", "not an assignment folder"),
        ("explain ada hw", "'ada' does not exist"),
        ("grade answers.csv hw", "'answers.csv' is a file"),
        ("grade hw answer.csv", "Did you mean 'answers.csv'?"),
        ("override hw ada b1 0,5 --reason x", "'0,5' is not a number"),
        ("gradebook hw --to moodle --out answers.csv", "would be overwritten"),
        ("handout hw sheets --out answers.csv", "would be overwritten"),
        ("override hw ada b1 1", "--reason"),
        ("override hw ada b1 --reason x", "either POINTS or --remove"),
        ("regrade hw", "Name the edited"),
        ("regrade hw --drop b2", "not a part"),
        ("regrade hw --drop plots", "no points"),
        ("gradebook hw --out g.csv", "Choose one with --to"),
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


def test_only_an_earlier_copy_is_overwritten(run, exercise_file):
    run("build", exercise_file(), "--roster", ROSTERS / "moodle_worksheet.csv", "--out", "hw")
    for name in ("sheets.csv", "sheets.csv", "sheets.zip", "sheets.zip"):
        assert run("handout", "hw", "sheets", "--out", name).exit_code == 0
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("Ada Example_71_assignsubmission_file_answers.txt", "b1: 1")
    submissions = Path("submissions.zip").read_bytes()
    assert run("handout", "hw", "sheets", "--out", "submissions.zip").exit_code == 2
    assert Path("submissions.zip").read_bytes() == submissions


def test_a_gradebook_warns_of_unreadable_answers_until_they_are_marked(run, homework):
    homework.grade({"ada": {"b1": "on paper"}})
    write = ("gradebook", "hw", "--to", "moodle", "--out", "grades.csv")
    assert "count as 0" in run(*write).stderr
    run("override", "hw", "ada", "b1", 1, "--reason", "Seen")
    assert run(*write).stderr == ""
    assert rows("grades.csv")[1] == ["ada@example.org", "4"]


def test_moodles_steps_give_the_maximum_that_its_grade_item_needs(run, homework):
    homework.grade({"ada": {}})
    write = ("gradebook", "hw", "--to", "moodle", "--out", "grades.csv")
    assert "with a maximum grade of 4:" in run(*write).stdout
    run("regrade", "hw", "--drop", "b1")
    assert "with a maximum grade of 3:" in run(*write).stdout


def test_a_regrade_that_lowered_marks_can_be_put_right_as_it_says(run, homework):
    homework.grade({"ada": {"b0": ""}})
    assert "undo this change and make it again with --no-lower" in run("regrade", "hw", "--drop", "b1").stdout
    run("regrade", "hw", "--restore", "b1")
    run("regrade", "hw", "--drop", "b1", "--no-lower")
    assert homework.points() == {"ada": 2.25}


@pytest.mark.skipif(os.name == "nt", reason="Windows quotes otherwise")
def test_printed_commands_can_be_pasted(run):
    def printed(*arguments):
        return shlex.split(re.findall(r": grader (.*)", run(*arguments).stdout)[0])

    assert run(*printed("new", "l'été $1")).exit_code == 0
    grade = printed("build", "l'été $1.yaml", "--students", 1, "--out", "devoir n°1")
    Path("ANSWERS").write_text("student,b1\ns001,on paper\n", encoding="utf-8")
    override = printed(*grade)
    filled = [{"STUDENT": "s001", "PART": "b1", "POINTS": "1"}.get(word, word) for word in override]
    assert "0 -> 1" in run(*filled).stdout


def test_the_demo_ends_on_the_report_without_opening_it(run, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", lambda address: pytest.fail("there is no terminal"))
    output = run("demo").stdout
    assert "report.html" in output.splitlines()[-1]
    assert "1 submission with answers that fit another" in output
    assert "What to reteach" in (tmp_path / "demo/results/report.html").read_text(encoding="utf-8")
