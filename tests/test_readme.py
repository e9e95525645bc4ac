"""The commands and examples on the first pages that a user reads."""

import re
import shlex
from pathlib import Path

from grader.exercise.loading import built_in_names

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readme_commands_lead_to_a_marked_form(run, tmp_path):
    commands = [
        shlex.split(line, comments=True)[1:] for line in README.splitlines() if line.startswith("grader ")
    ]
    assert len(commands) >= 5
    for command in commands:
        assert run(*command).exit_code == 0, command
    form = tmp_path / "hw1/students/s007/answers.txt"
    form.write_text(form.read_text(encoding="utf-8").replace("\nb1:", "\nb1: 1000"), encoding="utf-8")
    assert "Marked 1 of 30" in run("grade", "hw1", "hw1/students").stdout


def test_the_readme_counts_the_bank():
    assert f"{len(built_in_names())} built-in" in README


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"))
    exec(example, {})
    assert "s001" in capsys.readouterr().out


def test_every_link_between_pages_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
