"""The export, scored by pyslet, an independent QTI engine, against our own marks."""

import io
import re
from collections import Counter
from decimal import Decimal

import pyslet.qtiv2.variables
import pyslet.qtiv2.xml
import pytest
from lxml import etree

from grader.audit import simulated_answers
from grader.errors import GraderError
from grader.export.qti21_markup import as_qti
from grader.marking.marker import Marker
from grader.marking.reading import read
from grader.render.html import HtmlMarkdown

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pyslet")


def items_of(archive):
    """For each exercise, its items' bytes."""
    test = etree.fromstring(archive.read("test.xml"))
    return [
        [archive.read(each.get("href")) for each in section.iter("{*}assessmentItemRef")]
        for section in test.iter("{*}assessmentSection")
    ]


def words(markup):
    return re.sub(r"\s", "", "".join(etree.HTML(markup).itertext()))


class Engine:
    def __init__(self, item):
        self.xml = etree.fromstring(item)
        self._document = pyslet.qtiv2.xml.QTIDocument()
        # pyslet scores, and has no use for the prose.
        self._document.read(src=io.BytesIO(re.sub(rb"(?s)<(itemBody|modalFeedback)\b.*?</\1>", b"", item)))
        self._responses = self.xml.xpath("//@responseIdentifier")

    def attempt(self, part, values):
        """The score and the feedback's words, when only this part (counted from 0) is answered."""
        state = pyslet.qtiv2.variables.ItemSessionState(self._document.root)
        state.begin_session()
        own = [name for name in self._responses if name.split("_")[1] == str(part + 1)]
        for name, value in zip(own, values, strict=True):
            state[name].set_value(value)
        state.end_attempt()
        assert state["FEEDBACK"].value == "solution"
        shown = self.xml.find(f"{{*}}modalFeedback[@identifier='{state[f'REASON_{part + 1}'].value}']")
        return state["SCORE"].value, "" if shown is None else words(etree.tostring(shown, encoding="unicode"))


def compare(record, archive, rounds):
    """Asserts that the engine marks simulated students as we do, and counts what was compared."""
    counts, markdown = Counter(), HtmlMarkdown()
    for place, (blueprint, items) in enumerate(zip(record.blueprints(), items_of(archive), strict=True)):
        variants = [each.variants[place] for each in record.students]
        engines, marker = list(map(Engine, items)), Marker(blueprint)
        for turn in range(rounds):
            typed = simulated_answers(
                blueprint, variants, turn, mistaken=0.5, blank=0, oddly_spelled=0, unreadable=0
            )
            for at, task in enumerate(blueprint.tasks):
                marks = marker.mark_part(task, variants, [each[task.id] for each in typed])
                for engine, variant, mark in zip(engines, variants, marks, strict=True):
                    reading = read(mark.typed, marker.boxes(variant)[at], ".")
                    if reading.status != "value":
                        continue
                    values = list(map(float, reading.values)) if task.term else [reading.letter]
                    score, hint = engine.attempt(at, values)
                    assert score == pytest.approx(mark.points), (blueprint.name, mark)
                    if mark.verdict == "correct" or (mark.mistakes and "too-few-digits" not in mark.mistakes):
                        assert hint == words(markdown.block(mark.reason)), (blueprint.name, mark)
                        counts["hints"] += bool(mark.mistakes)
                    counts[mark.verdict] += 1
                    counts["partial"] += 0 < mark.points < mark.max_points
    return counts


@pytest.fixture(scope="module")
def bank_zip(bank_record, zipped):
    return zipped(bank_record, "qti21")[0]


@pytest.fixture
def awkward(issue, zipped, awkward_exercise):
    record = issue([awkward_exercise], 3)
    return record, zipped(record, "qti21")[0]


@pytest.mark.slow
def test_the_bank_is_scored_as_we_mark_it(bank_record, bank_zip):
    counts = compare(bank_record, bank_zip, rounds=1)
    assert min(counts["correct"], counts["wrong"], counts["hints"]) > 50


def test_partial_credit_and_tolerances(awkward):
    assert compare(*awkward, rounds=12)["partial"] > 3


def test_edges_blanks_signs_and_the_shown_keys(awkward):
    record, archive = awkward
    points = [part.points for part in record.exercises[0].parts]
    for item, enrolled in zip(items_of(archive)[0], record.students, strict=True):
        engine, questions = Engine(item), enrolled.variants[0].questions
        keys = iter(engine.xml.xpath("//*[local-name()='correctResponse']/*/text()"))
        for at, question in enumerate(questions):
            shown = [next(keys) for _ in question.key]
            assert engine.attempt(at, shown if question.options else map(float, shown))[0] == points[at]
            assert engine.attempt(at, [None] * len(shown)) == (0, "")
        low, high = questions[1].band[0]
        assert [engine.attempt(1, [x])[0] for x in (low, high, high * 1.000001)] == [1.5, 1.5, 0]
        assert engine.attempt(3, [-questions[3].key[0]])[0] == 1
        assert engine.attempt(4, [questions[4].key[0], None]) == (0, "")
        edge = float(Decimal(repr(questions[6].key[0])) + Decimal("0.01"))
        assert [engine.attempt(6, [x])[0] for x in (edge, edge + 1e-9)] == [1, 0]


def test_an_interval_is_judged_by_its_width_too(issue, zipped, exercise_file):
    record = issue([exercise_file(parts=[{"ask": "ci_mean", "at": 30}])], 12)
    tried = 0
    for item, enrolled in zip(items_of(zipped(record, "qti21")[0])[0], record.students, strict=True):
        (lowest, _), (_, highest), _, (_, widest) = enrolled.variants[0].questions[0].band
        if (highest - lowest) / 2 > widest:
            tried += 1
            assert Engine(item).attempt(0, [lowest, highest])[0] == 0
    assert tried


@pytest.mark.parametrize(("beta1", "score"), [(3, 1), (0.2, 0)])
def test_zero_stands_for_a_tiny_p_value(issue, zipped, exercise_file, beta1, score):
    record = issue([exercise_file(data={"beta1": beta1}, parts=["p_b1"])], 1)
    ((item,),) = items_of(zipped(record, "qti21")[0])
    assert b"If it is below 0.0005, you may type 0.000." in item
    assert Engine(item).attempt(0, [0.0])[0] == score


def test_what_the_schema_does_not_check(bank_record, bank_zip):
    names = bank_zip.namelist()
    manifest = etree.fromstring(bank_zip.read("imsmanifest.xml"))
    assert sorted([*manifest.xpath("//*[local-name()='file']/@href"), "imsmanifest.xml"]) == sorted(
        set(names)
    )
    assert manifest.xpath("//@identifierref") == manifest.xpath(
        "//*[@type='imsqti_item_xmlv2p1']/@identifier"
    )
    for place, items in enumerate(items_of(bank_zip)):
        for text, enrolled in zip(items, bank_record.students, strict=True):
            item = etree.fromstring(text)
            body = item.find("{*}itemBody")
            assert body[0].text == f"Variant {enrolled.variants[place].code}."
            declared = [each.get("identifier") for each in item.iter("{*}responseDeclaration")]
            assert item.xpath("//@responseIdentifier") == declared
            (resource,) = manifest.xpath("//*[@identifier=$name]", name=item.get("identifier"))
            assert sorted(body.xpath(".//@src | .//@href")) == sorted(resource.xpath("*/@href")[1:])
            assert not item.xpath("*[local-name()='modalFeedback']//@src")
            assert not re.search(
                rb"Zorblat|id\dx|uni\.example|secret-seed|\(lower, upper\)|you may write", text
            )


def test_a_template_that_is_not_xml_is_refused(issue, zipped, exercise_file, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/quiz-solution.html.j2").write_text("<p>Open<br>", encoding="utf-8")
    with pytest.raises(GraderError, match=r"quiz-solution\.html\.j2.*Close every tag"):
        zipped(issue([exercise_file()], 1, tmp_path / "own"), "qti21")


def test_markup_is_cut_down_and_its_text_kept():
    given = (
        '<figure class="c">a &lt;b&gt; &amp;amp;&nbsp;<img alt="&quot;&lt;&amp;" style="s"/>&amp;</figure>'
        '<math xmlns="http://www.w3.org/1998/Math/MathML"><mrow displaystyle="true"><mrow/></mrow></math>'
    )
    assert as_qti(given, "own") == (
        '<div><div>a &lt;b&gt; &amp;amp;\xa0<img alt="&quot;&lt;&amp;" />&amp;</div>'
        '<math xmlns="http://www.w3.org/1998/Math/MathML"><mstyle displaystyle="true"><mrow /></mstyle>'
        "</math></div>"
    )


@pytest.mark.shared
def test_valid_against_the_schemas(shared, bank_zip, issue, zipped, awkward_exercise, tmp_path):
    folder = shared / "lms/xsd"

    class Mirror(etree.Resolver):
        def resolve(self, url, _, context):
            name = url.removeprefix("http://").replace("metadata_v2p1p1", "metadata_v2p1")
            return self.resolve_filename(str(folder / name), context)

    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(Mirror())
    items, manifests = (
        etree.XMLSchema(etree.parse(str(folder / "www.imsglobal.org/xsd" / name), parser))
        for name in ("imsqti_v2p1.xsd", "qti/qtiv2p1/qtiv2p1_imscpv1p2_v1p0.xsd")
    )
    problem_set = tmp_path / "set.yaml"
    problem_set.write_text(
        f"exercises: ['{awkward_exercise.name}']\ninstructions: Work *alone* on $x$.", encoding="utf-8"
    )
    for archive in (bank_zip, zipped(issue([problem_set], 2), "qti21")[0]):
        for name in (name for name in archive.namelist() if name.endswith(".xml")):
            (manifests if name == "imsmanifest.xml" else items).assertValid(
                etree.fromstring(archive.read(name))
            )
