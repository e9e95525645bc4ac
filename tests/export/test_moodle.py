"""The export, read and marked by a small cloze engine written from Moodle's documented rules."""

import base64
import html
import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

import grader
from grader.audit import simulated_answers
from grader.errors import GraderError
from grader.export.boxes import small_p
from grader.export.moodle_gaps import whole_weights
from grader.marking.bands import accepted
from grader.marking.marker import Marker

GAP = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE_V):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(?:=|%([\d.]+)%)(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)
NUMBER = r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
BANK = sorted(path.stem for path in (Path(__file__).parents[2] / "exercises").glob("*.yaml"))


class Alternative(NamedTuple):
    share: float
    answer: str
    feedback: str


class Gap(NamedTuple):
    weight: int
    kind: str
    alternatives: list[Alternative]

    def match(self, typed):
        if self.kind != "NUMERICAL":
            return self.alternatives[int(typed) - 1]
        for each in self.alternatives:
            if each.answer == "*":
                return each
            spelled = re.fullmatch(f"({NUMBER}):({NUMBER})", each.answer).groups()
            value, tolerance = (float(f"{float(text):.14g}") for text in spelled)
            tolerance += 1e-14 * max(tolerance, abs(value), 1e-14)
            if value - tolerance <= float(typed) <= value + tolerance:
                return each
        raise AssertionError("no alternative catches other answers")


def unescaped(text):
    return html.unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")


def gaps_of(question):
    gaps = []
    for weight, kind, body in GAP.findall(question.findtext("questiontext/text")):
        found = [ALTERNATIVE.fullmatch(each).groups() for each in body.split("~")]
        alternatives = [
            Alternative(float(percent or 100) / 100, unescaped(answer), unescaped(feedback))
            for percent, answer, feedback in found
        ]
        gaps.append(Gap(int(weight), kind, alternatives))
    return gaps


@pytest.fixture
def export(tmp_path):
    def run(*exercises, students=3, **options):
        folder, out = tmp_path / "built", tmp_path / "moodle.xml"
        record = grader.build(exercises, out=folder, students=students, seed="moodle", **options).record
        grader.export_to(folder, "moodle", out)
        return record, ElementTree.parse(out).findall("question[@type='cloze']")

    return run


def cases(record, questions, blueprint=None):
    """Each part of the first exercise's variants, with its gaps."""
    blueprint = blueprint or record.blueprints()[0]
    for enrolled, question in zip(record.students, questions, strict=True):
        variant, gaps = enrolled.variants[0], iter(gaps_of(question))
        for task, issued in zip(blueprint.tasks, variant.questions, strict=True):
            yield task, variant, issued, [next(gaps) for _ in issued.key]
        assert next(gaps, None) is None


@pytest.mark.parametrize("name", BANK)
def test_simulated_students_get_our_marks(export, name):
    record, questions = export(name, students=2)
    (blueprint,) = record.blueprints()
    marker = Marker(blueprint)
    variants = [each.variants[0] for each in record.students] * 6
    answers = simulated_answers(blueprint, variants, mistaken=0.4, blank=0, oddly_spelled=0, unreadable=0)
    compared = 0
    for task, variant, _, gaps in cases(record, questions, blueprint):
        texts = [typed[task.id] for own, typed in zip(variants, answers, strict=True) if own is variant]
        texts = [small_p(blueprint.exercise.p_floor)[0] if "<" in text else text for text in texts]
        for mark in marker.mark_part(task, [variant] * len(texts), texts):
            if not mark.read_as:
                continue
            typed = mark.read_as.split(";") if task.term else [ord(mark.read_as) - ord("A") + 1]
            shares = [gap.match(text).share for gap, text in zip(gaps, typed, strict=True)]
            compared += 1
            if len(gaps) == 1:
                assert shares[0] * mark.max_points == pytest.approx(mark.points), mark
            elif mark.verdict == "correct" or task.kind == "equation":
                assert (shares == [1, 1]) == (mark.verdict == "correct"), mark
    assert compared > 6 * len(blueprint.tasks)


def test_the_band_is_accepted_exactly_and_the_shown_key_is_rounded(export, exercise_file):
    parts = ["b1", "sigma2", "ci_b1", "equation", "t_critical", "df"]
    parts += [{"ask": "b0", "tolerance": {"relative": 0.05}}, {"ask": "r", "tolerance": {"absolute": 1e-6}}]
    record, questions = export(exercise_file(parts=parts), students=8)
    for task, _, issued, gaps in cases(record, questions):
        for gap, (low, high), key in zip(gaps, accepted(task.part, issued), issued.key, strict=False):
            step = 1e-10 * abs(key)
            assert [gap.match(x).share for x in (low - step, low, high, high + step)] == [0, 1, 1, 0]
            shown = gap.alternatives[0].answer.partition(":")[0]
            assert low <= float(shown) <= high
            if task.id != "r":
                assert len(Decimal(shown).normalize().as_tuple().digits) <= issued.figures
            assert gap.match(-key).share == (task.id == "t_critical")


def test_mistakes_get_their_hints_and_credit_even_where_they_overlap(export, exercise_file):
    mistakes = [
        {"name": "double", "formula": "20 * b1", "hint": "Not $2 \\hat{\\beta}_1$."},
        {"name": "nearly-double", "formula": "20.02 * b1", "hint": "Too large."},
    ]
    own = {"id": "ten", "question": "Ten slopes?", "formula": "10 * b1", "mistakes": mistakes}
    record, questions = export(exercise_file(parts=[own | {"credit": {"double": 0.25}}]), students=8)
    marker, seen = Marker(record.blueprints()[0]), set()
    for task, variant, issued, (gap,) in cases(record, questions, marker.blueprint):
        for value in (end for mistake in issued.mistakes for end in mistake.band[0]):
            (mark,) = marker.mark_part(task, [variant], [f"{value:.9f}"])
            assert gap.match(value).share == mark.points
            seen.add((mark.mistakes, gap.match(value).feedback[:13]))
    assert seen >= {
        (("double",), "Not 2β̂₁."),
        (("double", "nearly-double"), "More than one"),
        (("nearly-double",), "Too large."),
    }


@pytest.mark.parametrize(("beta1", "sigma", "share"), [([5, 6], 0.01, 1), ([0.01, 0.02], 30, 0)])
def test_zero_stands_for_a_small_p_value_only(export, exercise_file, beta1, sigma, share):
    data = {"beta1": beta1, "sigma": sigma}
    _, questions = export(exercise_file(data=data, parts=["p_b1", "ci_b1"], show=["file"]))
    for question in questions:
        text = question.findtext("questiontext/text")
        assert "below 0.0005, you may type 0.000" in text
        assert "&lt; 0.001" not in text
        assert "(lower, upper)" not in text
        assert gaps_of(question)[0].match("0.000").share == share


@pytest.mark.parametrize(
    ("floor", "expected"),
    [(0.001, ("0.000", "0.0005")), (0.05, ("0.0", "0.05")), (1e-4, ("0.0000", "0.00005"))],
)
def test_the_zero_is_a_bound_within_the_floor(floor, expected):
    assert small_p(floor) == expected


@pytest.mark.parametrize(
    ("points", "weights"),
    [
        ([2, 2, 0], [2, 2, 0]),
        ([0.5, 0.5, 1], [1, 1, 2]),
        ([10 / 7, 20 / 7, 40 / 7], [1, 2, 4]),
        ([0, 0], [1, 1]),
        ([1e6, 1e-3], [10_000, 1]),
    ],
)
def test_weights_are_whole(points, weights):
    assert whole_weights(points) == weights


def test_authors_text_cannot_break_a_gap_or_become_an_emoticon(export, exercise_file):
    awkward = "= a ~ b # c } <i> & \\"
    options = [
        {"text": awkward + "\\", "right": True},
        {"text": "%50% $\\frac{1}{2} < \\{a\\}$", "hint": "See s(y) ~ }"},
    ]
    story = "Take s(y), sqrt(n) :) and 8-. Not {1:NUMERICAL:=5}, nor {{ '{' ~ '#1}' }} ]]>."
    _, (question, *_) = export(
        exercise_file(story=story, parts=[{"id": "q", "question": "?", "options": options}])
    )
    text = question.findtext("questiontext/text")
    assert not re.search(r"\([yn]\)|:\)|8-\.|\{#", text)
    assert "s(y), sqrt(n) :) and 8-. Not {1:NUMERICAL:=5}, nor {#1} ]]>" in html.unescape(text)
    (gap,) = gaps_of(question)
    shown = {
        each.share: (html.unescape(each.answer)[3:], html.unescape(each.feedback))
        for each in gap.alternatives
    }
    assert shown == {1: (awkward, ""), 0: (r"%50% \(\frac{1}{2} < \{a\}\)", "See s(y) ~ }")}


def test_files_are_attached_and_students_are_not_named(export, exercise_file, tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("id,name,email\nzq901,Xenia Quarrington,xq@example.com\n", encoding="utf-8")
    record, (question,) = export(exercise_file(show=["table", "plot"]), students=None, roster=roster)
    (variant,) = record.students[0].variants
    assert question.findtext("questiontext/text").startswith(f"<p>Variant {variant.code}.</p>")
    for field in ("questiontext", "generalfeedback"):
        files = {each.get("name"): base64.b64decode(each.text) for each in question.findall(f"{field}/file")}
        text = question.findtext(f"{field}/text")
        assert set(re.findall(r'"@@PLUGINFILE@@/([^"]+)"', text)) == set(files)
        assert ElementTree.fromstring(files["plot1.svg"]).tag.endswith("svg")
        assert "<svg" not in text
    data = base64.b64decode(question.findtext("questiontext/file[@name='plots.csv']"))
    assert data == (tmp_path / "built/students/zq901/plots.csv").read_bytes()
    assert not re.search("zq901|Quarrington|xq@", (tmp_path / "moodle.xml").read_text(encoding="utf-8"))


def test_a_large_pool_keeps_its_order(export, exercise_file):
    record, questions = export(exercise_file(parts=["b1"]), students=260)
    codes = [each.variants[0].code for each in record.students]
    assert [question.findtext("idnumber") for question in questions] == codes


def test_each_exercise_has_a_category(export, exercise_file, tmp_path):
    export(exercise_file("one"), exercise_file("two"), students=2)
    found = ElementTree.parse(tmp_path / "moodle.xml").findall("question")
    names = [each.findtext("category/text", "question").split("/")[-1] for each in found]
    assert names == ["one", "question", "question", "two", "question", "question"]


def test_a_template_that_drops_a_gap_is_refused(export, exercise_file, tmp_path):
    (tmp_path / "own/moodle").mkdir(parents=True)
    (tmp_path / "own/moodle/question.html.j2").write_text("{{ gap }}", encoding="utf-8")
    with pytest.raises(GraderError, match="needs 4 gaps"):
        export(exercise_file(), templates=tmp_path / "own")
    assert not (tmp_path / "moodle.xml").exists()
