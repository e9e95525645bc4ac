"""Exercise and problem-set files, with the slips that their authors make."""

import pytest

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import load_exercise, load_problem_set
from grader.exercise.templates import Templates
from grader.generate.variants import Generator

TEXT = """\
title: Babies
story: |
  The first line.
  {{ person }} weighed {{ n }}.
data:
  n: 10
  x: {name: ga, unit: weeks, range: [34, 42], decimals: 0}
  y: {name: weight, unit: kg, decimals: 2}
  beta0: [-5.4, -4.8]
  beta1: 0.22
  sigma: 0.3
show: [table]
parts:
  - ask: b1
"""
PART = "ask: b1"


@pytest.fixture
def load(tmp_path):
    def with_change(old="", new="", encoding="utf-8", templates=None):
        assert old in TEXT
        path = tmp_path / "babies.yaml"
        path.write_bytes(TEXT.replace(old, new).encode(encoding))
        return load_exercise(path, templates)

    return with_change


def own(rest):
    return f"{{id: own, question: Well, {rest}}}"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("title", "titel", 1, "titel: unknown key. Did you mean 'title'?"),
        ("title: Babies", "title: Part 1: babies", 1, "'single quotes'"),
        ("title: Babies", "title: Homework #1", 1, "a # starts a comment"),
        ("title: Babies", "title: !!python/object/apply:print [1]", 1, "is not allowed"),
        ("title: Babies", "title: !!binary aGk=", 1, "is not allowed"),
        ("title", "```yaml\ntitle", 1, "Remove the lines of backticks"),
        ("  n: 10", "\tn: 10", 6, "Use spaces, not tabs"),
        ("n: 10", "n: 2", 6, "data.n: must be at least 3"),
        ("n: 10", "n: 8-12", 6, "such as 10 or [8, 12]"),
        ("n: 10", "n: 10\n  fault: curved", 7, "at least 20"),
        ("n: 10", "n: 30\n  curve: u", 7, "goes with `fault: curved`"),
        ("n: 10", "n: 10\n  file: absent.csv", 7, "data.file"),
        ("range: [34, 42]", "range: [0.2, 42], transform: log", 7, "would print as 0"),
        ("unit: kg", "units: kg", 8, "data.y.units: unknown key. Did you mean 'unit'?"),
        ("unit: kg", "label: weight, naked", 8, "quote text that has a comma"),
        ("beta1", "slope", 10, "Did you mean 'beta1'?"),
        ("0.22", "0,22", 10, "data.beta1: expected a number"),
        ("0.22", ".nan", 10, "expected a number"),
        ("0.22", "[0.3, 0.2]", 10, "write [0.2, 0.3]"),
        ("sigma: 0.3", "sigma: 0", 11, "data.sigma: must be above 0"),
        ("[table]", "table, plot", 12, "[square brackets]"),
        ("[table]", "[R output]", 12, "Did you mean 'r-output'?"),
        ("[table]", "[table]\nshow: [plot]", 13, "is also on line 12"),
        ("[table]", "[table]\nn: 10", 13, "belongs under `data:`"),
        ("[table]", "[table]\nlevel: 0.9", 13, "Put a confidence level in its part"),
        ("[table]", "[table]\nblank: [b1]", 13, "Add r-output or anova"),
        ("[table]", "[table]\n---\ntitle: More", 13, "one exercise in each file"),
        ("[table]", "[plot]", 14, "students cannot find b1"),
        (PART, "ask: slope", 14, "parts[1].ask: 'slope' cannot be asked. Did you mean 'b1'?"),
        (PART, "ask: beta0", 14, "Did you mean 'b0'?"),
        (PART, "ask: prediction", 14, "Add `at: 40`"),
        (PART, "{ask: prediction, x: 40}", 14, "Did you mean 'at'?"),
        (PART, "{ask: prediction, at: [35, 40], question: Predict it.}", 14, "must show {{ at }}"),
        (PART, "{ask: ci_b1, level: 95}", 14, "such as 0.95"),
        (PART, "{ask: ci_b1, level: 0.05}", 14, "Did you mean 0.95?"),
        (PART, "{ask: ci_b1, alpha: 0.05}", 14, "Use `level`"),
        (PART, "{ask: conclusion, alpha: 0.95}", 14, "Did you mean 0.05?"),
        (PART, "{ask: b1, tolerance: 0.01}", 14, "{absolute: 0.01}"),
        (PART, "{ask: b1, credit: {x-on-z: 0.5}}", 14, "Did you mean 'x-on-y'?"),
        (PART, "{ask: b1_new_units, y_unit: {name: g}}", 14, "a factor or an offset"),
        (PART, "anova_table\n  - f", 15, "parts[2].id: the id 'f' is taken"),
        (PART, r'{ask: b1, question: "Find $\beta_1$"}', 14, "use 'single quotes'"),
        (PART, r'{ask: b1, question: "Is $b \neq 0$?"}', 14, "use 'single quotes'"),
        (PART, r"{ask: b1, question: 'Find $\betta$'}", 14, "cannot typeset"),
        (PART, "{ask: b1, explanation: 'It is {{ fitted }}'}", 14, "not set by this part"),
        (PART, own("formula: 10b1"), 14, "cannot read the formula"),
        (PART, own("formula: 2 * slope"), 14, "The fitted coefficients are b0 and b1"),
        (PART, own("formula: 'open(1)'"), 14, "unknown function"),
        (PART, own("formula: b1, mistakes: {name: m, formula: prediction}"), 14, "does not state"),
        (PART, own("options: [Up, Down]"), 14, "exactly one option must be right"),
        (PART, own("options: [Up, {text: Down, correct: true}]"), 14, "Did you mean 'right'?"),
        (PART, own("options: [Up, {text: Up, right: true}]"), 14, "reads the same"),
        ("{{ person }}", "{{ persn }}", 4, "story: 'persn' is undefined. Did you mean 'person'?"),
        ("{{ n }}", "{% if n > 99 %}{{ typo }}{% endif %}", 4, "'typo' is undefined"),
        ("{{ n }}", "{{ b1 }}", 4, "not for students to see"),
        ("{{ n }}", "{{ n }", 4, "unexpected '}'"),
        ("{{ n }}", r"$\frac{{a}}{b}$", 4, "put a space between two braces"),
        ("{{ n }}", "{{ x.amount }}", 3, "needs its values in brackets"),
        (TEXT, "", 1, "the file is empty"),
    ],
)
def test_a_slip_is_reported_with_its_place_and_fix(load, old, new, line, message):
    with pytest.raises(GraderError) as error:
        load(old, new)
    assert f"babies.yaml, line {line}: " in str(error.value)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "value"), [("1e-3", 0.001), ("1E+2", 100), (".5", 0.5), ("−2", -2), ("'0.3'", 0.3), ("010", 10)]
)
def test_numbers_mean_what_their_author_meant(load, text, value):
    assert load("0.22", text).data.beta1 == value


def test_zero_decimals_and_words_like_no_are_kept(load):
    y = load("{name: weight, unit: kg, decimals: 2}", "{name: no, label: 007, decimals: 0}").data.y
    assert (y.name, y.label, y.decimals) == ("no", "007", 0)


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("", "", "utf-16"),
        ("\n  ", "\n\xa0\xa0", "utf-8"),
        ("n: 10", "n:\xa010  # ten babies", "utf-8"),
        ("[table]", "Table", "utf-8"),
        (PART, "b1", "utf-8"),
        ("title", "---\ntitle", "utf-8"),
    ],
)
def test_other_ways_to_save_it_read_the_same(load, old, new, encoding):
    assert load(old, new, encoding) == load()


def test_aliases_and_merges_work(load):
    parts = load(
        PART,
        "&a {ask: prediction, at: 40}\n  - &b {ask: ci_mean, at: 36, points: 3}\n  - {<<: [*a, *b], id: c}",
    ).parts
    assert (parts[2].ask, parts[2].at, parts[2].points, parts[2].id) == ("prediction", 40, 3, "c")


def laughs(first, template):
    return "\n  - ".join(
        [first, *(template.format(at, ", ".join([f"*a{at - 1}"] * 9)) for at in range(1, 11))]
    )


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (laughs("&a0 [b1]", "&a{} [{}]"), "expected keys with values"),
        (laughs("&a0 {ask: b1}", "&a{} {{<<: [{}]}}"), "over 200,000 values"),
        ("&a {<<: *a}", "deeper than 20 levels"),
        ("[" * 30 + "]" * 30, "deeper than 20 levels"),
        ("[" * 100_000 + "]" * 100_000, "line 14"),
        ("b1\n" + "# padding\n" * 100_000, "over the limit of 1,000,000 bytes"),
        (f"{{ask: b1, question: {'a' * 20_001}}}", "over the limit of 20,000 characters"),
    ],
    ids=["laughs", "merged laughs", "circle", "deep", "very deep", "large", "long text"],
)
def test_a_file_past_a_limit_is_refused(load, parts, message):
    with pytest.raises(GraderError, match=message):
        load(PART, parts)


@pytest.mark.parametrize(
    "wording",
    [
        "{{ ''.__class__.__mro__ }}",
        "{{ x.amount.__globals__ }}",
        "{{ cycler.__init__.__globals__ }}",
        "{{ '{0.__class__}'.format(n) }}",
        "{{ x | attr('__class__') }}",
        "{{ '{a}'.format() }}",
        "{{ n | dictsort }}",
        "{{ [1, 2] | random }}",
        "{{ 'a' * 1000000000 }}",
        "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}",
        "{% include '../pyproject.toml' %}",
    ],
)
def test_wording_stays_in_its_sandbox(load, wording):
    with pytest.raises(GraderError, match=r"line \d: story"):
        load("{{ n }}", wording)


def test_wording_cannot_include_a_file_by_its_full_path(load, tmp_path):
    (private := tmp_path / "private.yaml").write_text("private", encoding="utf-8")
    with pytest.raises(GraderError, match="there is no template"):
        load("{{ n }}", f"{{% include '{private.as_posix()}' %}}")


def test_an_included_template_gets_each_students_own_values(load):
    templates = Templates({"_range.j2": "up to {{ xmax }} near {{ city }}"})
    exercise = load("{{ person }} weighed {{ n }}", "{% include '_range.j2' %}", templates=templates)
    variants = Generator(Blueprint(exercise, templates)).variants("seed", list("abcdefghijkl"))
    assert len({max(variant.x) for variant in variants}) > 1
    assert all(f"up to {max(variant.x):g} near " in variant.story for variant in variants)


def test_a_library_file_that_asks_for_itself_is_refused(load):
    with pytest.raises(GraderError, match="which has several parts"):
        load(PART, "again", templates=Templates({"parts/again.yaml": "name: again\nparts: [b1, again]"}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "exercises:\n  - birth-weight\n  - child-grwth",
            r"line 3: exercises\[2\].*Did you mean 'child-growth'",
        ),
        ("exercises:\n  - {exercise: birth-weight, marks: 5}", "line 2: .*Did you mean 'points'"),
        ("exercises: [birth-weight, birth-weight]", "Two exercises are named"),
        ("exercises: [week.yaml]", "is a problem set"),
        ("exercises: []", "line 1: exercises: the list is empty"),
        ("title: A\nexcercises: [birth-weight]", "line 2: excercises: .*Did you mean 'exercises'"),
        ("exercises: birth-weight\ntemplates: absent", "line 2: templates: .*no such folder"),
    ],
)
def test_slips_in_a_problem_set(tmp_path, text, message):
    (path := tmp_path / "week.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(GraderError, match=message):
        load_problem_set([path])


def test_a_problem_set_rescales_points(tmp_path):
    (path := tmp_path / "week.yaml").write_text(
        "exercises: {exercise: birth-weight, points: 10}", encoding="utf-8"
    )
    assert [part.points for part in load_problem_set([path]).exercises[0].parts] == [2, 2, 4, 2]
