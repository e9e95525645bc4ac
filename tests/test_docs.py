"""Follows the README and each page of the manual, from top to bottom, in an empty folder.

| A fenced block | Is |
|---|---|
| Lines that start with `grader` | Run; or, for a synopsis with `[optional]` parts, its options looked up |
| The same after `$ ` | Run, and the lines below start its output; `...` stands for anything |
| `python` | Run |
| With a file's name after its language | Saved under that name |
| `yaml` that starts `# NAME` or `# In NAME` | Saved, or merged into that file, and then previewed |
| Other `yaml` | A list of parts, previewed in a plain exercise |

Other programs, such as make and pip, are left to .ci/run.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import click
import pytest
import yaml

from grader.cli import commands
from grader.course.folder import Folder
from grader.exercise.loading import built_in_names
from grader.marking.reading import Box, read
from grader.regression import quantity

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
BLOCK = re.compile(r"^```(\w*) *(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(\$ )?grader (.*)\n((?:(?!(?:\$ )?grader ).*\n)*)", re.MULTILINE)

every_page = pytest.mark.parametrize("name", PAGES)


def moodle_responses():
    """One attempt at the quiz that the page has just exported."""
    (record,) = Path().glob("*/instructor/record.json")
    header = "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00"
    row = "Okafor,Ada,ada@example.edu,Finished,2 May 2027 3:00 PM,2 May 2027 3:30 PM,-,-"
    for number, variant in enumerate(Folder(record.parents[1]).record().students[0].variants, 1):
        keys = [key for question in variant.questions for key in question.key]
        header += f",Question {number},Response {number}"
        row += f",Variant {variant.code}.," + "; ".join(f"part {n}: {key}" for n, key in enumerate(keys, 1))
    return f"{header}\n{row}\n"


# The reader's own files, which pages name and do not show.
STAND_INS = {
    "class.csv": lambda: "id,name,email\n1,Ada Okafor,ada@example.edu\n",
    "export.csv": lambda: (
        "First name,Last name,Institution,Email address,Assignment: Homework 1 (Real)\n"
        "Ada,Okafor,,ada@example.edu,-\n"
    ),
    "answers.csv": lambda: "student,b1,b0,sigma2,prediction\nada@example.edu,0.22,-5.1,0.1,3.9\n",
    "braking.csv": lambda: "speed,distance\n" + "".join(f"{5 * i},{i * i + i % 3 * 7}\n" for i in range(14)),
    "responses.csv": moodle_responses,
}


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def supply_files_named_in(text):
    for name in STAND_INS.keys() & set(text.split()):
        if not Path(name).exists():
            save(name, STAND_INS[name]())


def assert_options_exist(line):
    command, words = commands, re.findall(r"[\w.-]+", line)
    while isinstance(command, click.Group) and words and words[0][0].isalpha():
        command = command.get_command(None, words.pop(0))
        assert command, line
    known = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
    assert {word for word in words if word.startswith("--")} <= known, line


def output_of_server_command(arguments):
    """In a process of its own, as Django can be set up only once. A server is stopped when it is ready."""
    arguments = [*arguments, "--port", "0", "--workers", "1"] if arguments[0] == "serve" else arguments
    environment = os.environ | {"GRADER_HOME": str(Path("home").absolute())}
    environment.pop("DATABASE_URL", None)
    with subprocess.Popen(
        [sys.executable, "-m", "grader", *arguments],
        env=environment,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        output = ""
        for line in process.stdout:
            output += line
            if line.startswith("Serving at"):
                process.terminate()
                return output
    assert process.returncode == 0, arguments
    return output


def follow_commands(block, run):
    for prompt, line, shown in COMMAND.findall(block):
        arguments = list(takewhile(">".__ne__, shlex.split(line, comments=True)))
        if any(word.startswith("[") for word in arguments):
            assert_options_exist(line)
            continue
        supply_files_named_in(line)
        if arguments[0] in ("serve", "admin"):
            output = output_of_server_command(arguments)
        else:
            result = run(*arguments)
            output = result.output
            assert result.exit_code == 0, f"grader {line}\n{output}"
        if prompt:
            expected = shown.removesuffix("...\n") + "..."
            fits = doctest.OutputChecker().check_output(
                expected, output.replace(os.sep, "/"), doctest.ELLIPSIS
            )
            assert fits, f"grader {line} now prints:\n{output}"


def follow_yaml(block, run, exercise_file):
    supply_files_named_in(block)
    if not (heading := re.match(r"# (In )?(\S+\.yaml)\n", block)):
        name = exercise_file(parts=yaml.safe_load(block))
    else:
        name = heading[2]
        if heading[1]:
            block = yaml.safe_dump(yaml.safe_load(Path(name).read_bytes()) | yaml.safe_load(block))
        save(name, block)
        if "/parts/" in name:
            return
    templates = [word for parts in Path().glob("*/parts") for word in ("--templates", parts.parent)]
    result = run("preview", name, *templates)
    assert "Answer:" in result.stdout, f"{block}\n{result.output}"


@every_page
def test_the_examples_run(name, run, exercise_file):
    # The page for contributors shows an entry from the table of quantities.
    python_names = dict(vars(quantity)) if name == "architecture.md" else {}
    text = PAGES[name].read_text(encoding="utf-8")
    blocks = BLOCK.findall(text)
    assert 2 * len(blocks) == text.count("```"), "a fence is indented, or has more than a name after it"
    for language, file, block in blocks:
        if file:
            save(file, block)
        elif language == "python":
            exec(block, python_names)
        elif language == "yaml":
            follow_yaml(block, run, exercise_file)
        else:
            follow_commands(block, run)


@every_page
def test_commands_in_sentences_exist(name):
    prose = BLOCK.sub("", PAGES[name].read_text(encoding="utf-8"))
    for line in re.findall(r"`(?:\w+=\S+ )*grader ([^`]+)`", prose):
        assert_options_exist(line)


@every_page
def test_links_lead_somewhere(name):
    page = PAGES[name]
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (file or name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_what_can_be_typed_is_read_and_what_is_refused_is_not():
    accepted, refused = PAGES["typing.md"].read_text(encoding="utf-8").split("\n## ")[1:3]
    units, options = ("kg", "week", "£1000"), ("Reject H₀", "Do not reject H₀")
    boxes = {
        "Number": Box("number", units),
        "p-value, r, R²": Box("probability"),
        "Interval": Box("interval", units),
        "Equation": Box("equation", x_names=("ga",), y_names=("weight",)),
        "Choice": Box("choice", options=options),
    }

    def is_read(text, box):
        return read(text, box).status == "value"

    def examples(text):
        return re.findall(r"`([^`]+)`", text)

    rows = dict(re.findall(r"^\| (.*) \| (.*`.*) \|$", accepted, re.MULTILINE))
    assert rows.keys() == boxes.keys()
    rows["Number"] += accepted.partition("A number may come with")[2]
    assert [
        text for name, box in boxes.items() for text in examples(rows[name]) if not is_read(text, box)
    ] == []
    read_somewhere = [text for text in examples(refused) if any(is_read(text, box) for box in boxes.values())]
    assert read_somewhere == ["22%"]  # as a probability


def test_the_readme_counts_the_bank_and_lists_every_page():
    readme = PAGES["README.md"].read_text(encoding="utf-8")
    assert f"{len(built_in_names())} built-in" in readme
    assert [name for name in PAGES if f"(docs/{name})" not in readme] == ["README.md"]
