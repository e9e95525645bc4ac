import pytest

from grader.course.answers.forms import blank_form, parse_form, part_labels
from grader.course.people.roster import Student

PARTS = [("e", "b1"), ("e", "b0"), ("e", "ci_b1")]


def test_labels_are_the_shortest_unique():
    parts = [("a", "b1"), ("a", "r"), ("b-c", "b1"), ("a", "student")]
    assert part_labels(parts) == ["a.b1", "r", "b-c.b1", "a.student"]


def test_the_blank_form_reads_back_blank():
    text = blank_form(Student("#007"), [("b1", "Slope:\nb0: 3"), ("b0", "")], "Homework\n1")
    form = parse_form(text, PARTS)
    assert (form.student, set(form.answers.values()), form.problems) == ("#007", {""}, ())
    assert parse_form(text.replace("\nb1: ", "\nb1: 0.22"), PARTS).answers["e.b1"] == "0.22"


@pytest.mark.parametrize(
    ("text", "b1"),
    [
        ("b1: [1] 0.157", "[1] 0.157"),
        ("  B1 :0,22 \r\nb0: 1\r\n", "0,22"),
        ("e.b1：0.22\rb0: 1", "0.22"),
        ("1. b1 (slope, x = age): 0.22", "0.22"),
        ("b1 = 0.22 (see: above)", "0.22 (see: above)"),
        ("b0: 1\nb1 0.22", "0.22"),
        ("b1:\n\n0.22\n\n# Intercept\nb0: 1", "0.22"),
        ("b1:\n## [1] 0.157\nb0: 1", "## [1] 0.157"),
        ("b1:\n##     ga\n## 0.2203\n", "##     ga\n## 0.2203"),
        ("b1: 0.22\n## Part 2\nb0: 1", "0.22"),
        ("b1:\nlower: 1\nupper: 2", "lower: 1\nupper: 2"),
        ("b1:\nb0 = 3\nb0: 1", "b0 = 3"),
        ("b1:\nb0: 1\nb1: 0.22\nb1:", "0.22"),
        ("Name: Ada\nb1: yes # sure\u2028\x0c\u200b", "yes # sure\u2028\x0c\u200b"),
    ],
)
def test_answers_arrive_as_typed(text, b1):
    form = parse_form(text, PARTS)
    assert (form.answers["e.b1"], form.problems) == (b1, ())


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("b1: 0.22\nci_b2: 1, 2", 2, "Did you mean 'ci_b1'"),
        ("b1: 0.3\nb1: 0.22", 2, "'0.22' counts, not '0.3'"),
        ("b1: 0.22\n\nThanks, Ada", 3, "follows no part's label"),
        ("b1: 0.22\n# Intercept\n-5.1\nb0:", 3, "'-5.1' follows no part's label"),
    ],
)
def test_stray_lines_are_reported_and_spoil_nothing(text, line, message):
    form = parse_form(text, PARTS)
    assert form.answers["e.b1"] == "0.22"
    assert [(at, message in problem) for at, problem in form.problems] == [(line, True)]


def test_a_shared_label_is_not_guessed():
    form = parse_form("b1: 1\nb.b1: 2", [("a", "b1"), ("b", "b1")])
    assert form.answers == {"a.b1": "", "b.b1": "2"}
    assert "a.b1 or b.b1" in form.problems[0][1]
