import json
import os
import subprocess
import sys

import pytest


def test_help_loads_no_numerical_library():
    script = "import sys, grader.cli as c; c.commands(['--help'], standalone_mode=False)"
    script += "; print('numpy' in sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "build" in output
    assert output.endswith("False\n")


def test_list(run):
    listed = {each["name"]: each for each in json.loads(run("list", "--json").stdout)}
    assert listed["birth-weight"]["title"] in run("list").stdout
    assert all(each["topic"] and each["level"] and each["minutes"] for each in listed.values())


@pytest.mark.parametrize("source", [[], ["--from", "child-growth"]])
def test_a_new_exercise_previews_and_is_never_overwritten(run, source):
    assert run("new", "mine", *source).exit_code == 0
    assert "Answer:" in run("preview", "mine.yaml").stdout
    again = run("new", "mine")
    assert (again.exit_code, "already exists" in again.stderr) == (2, True)


def test_preview_repeats_only_with_a_seed(run, tmp_path):
    assert (
        run("preview", "birth-weight", "--seed", 1).stdout
        == run("preview", "birth-weight", "--seed", 1).stdout
    )
    assert run("preview", "birth-weight").stdout != run("preview", "birth-weight").stdout
    run("preview", "birth-weight", "--out", "page.html")
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_solve(run, tmp_path):
    (tmp_path / "d.csv").write_text("Dose;Effect\n1;2,5\n2;NA\n3;4,0\n4;8,5\n")
    solve = ["solve", "d.csv", "--x", "dose", "--y", "effect"]
    result = run(*solve, "--at", 2, "--json")
    values = json.loads(result.stdout)
    assert (values["n"], values["dropped"], values["b1"]) == (3, 1, pytest.approx(51 / 28))
    assert len(values["prediction_interval"]) == 2
    assert "dropped 1 row" in result.stderr
    assert "1 observation deleted" in run(*solve, "--r-output").stdout
    assert "1.821429 * dose" in run(*solve).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build birth-weight class.csv --out hw", "--roster"),
        ("biuld", "Did you mean 'build'?"),
        ("preview birthweight", "Did you mean 'birth-weight'?"),
        ("build birth-weight --out hw", "--roster"),
        ("build birth-weight --students 0 --out hw", "from 1 to"),
        ("build birth-weight --roster nobody.csv --out hw", "nobody.csv"),
        ("build birth-weight --students 1 --out d.csv", "d.csv"),
        ("build --students 1 --out hw", "Name an exercise"),
        ("grade . d.csv", "not an assignment folder"),
        ("solve d.csv --x a --y c", "no column is named 'c'"),
        ("solve d.csv --x a --y b", "x is constant"),
        ("solve d.csv --x b --y a --level 95", "0.95"),
        ("solve d.csv --x b --y a --at nan", "finite"),
    ],
)
def test_bad_input_exits_2_with_the_cause(run, tmp_path, arguments, message):
    (tmp_path / "d.csv").write_text("a,b\n1,1\n1,2\n1,4\n")
    result = run(*arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_latin_1_terminal_keeps_the_signs_and_symbols():
    command = [sys.executable, "-m", "grader", "preview", "birth-weight"]
    shown = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "latin-1"}, capture_output=True
    ).stdout
    assert b"beta^1 = Sxy / Sxx" in shown
    assert b"?" not in shown


@pytest.mark.slow
def test_a_large_class_is_built_by_a_real_process_in_an_ascii_locale(tmp_path):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in ("new bébé --from birth-weight", "build bébé --students 230 --out hw", "preview bébé"):
        subprocess.run(
            [sys.executable, "-m", "grader", *arguments.split()],
            cwd=tmp_path,
            env=environment,
            check=True,
            capture_output=True,
        )
    sheets = [path.read_text(encoding="utf-8") for path in tmp_path.glob("hw/students/*/sheet.html")]
    assert len(set(sheets)) == 230


def test_an_export_never_replaces_a_table(run, homework):
    answers = homework.answers({"ada": {}})
    before = answers.read_bytes()
    assert "overwritten" in run("export", homework.folder, "--to", "moodle", "--out", answers).stderr
    assert answers.read_bytes() == before
