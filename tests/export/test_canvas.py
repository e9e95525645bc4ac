"""The export, answered by students who follow the stem's wording and marked by Canvas's rules."""

import html
import re
from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

import pytest
from lxml import etree
from msgspec import structs

from grader.audit.classroom import randomness
from grader.audit.sheets import Sheets
from grader.audit.students import Students
from grader.errors import GraderError
from grader.export.canvas_answers import Answers
from grader.marking.bands import accepted
from grader.marking.marker import Marker
from grader.marking.reading import read

ASKED = re.compile(r"(?:type <code>&lt;([\d.]+)</code>[^<]*</p>\s*)?<p>([^<]*): \[(p\d+)\]</p>")


class Blank(NamedTuple):
    floor: str
    wording: str
    listed: list[str]

    def typed(self, value):
        """What a student who has this value types, going by the wording alone."""
        if self.floor and value < Decimal(self.floor):
            return f"<{self.floor}"
        if found := re.search(r"exactly (\d+) significant", self.wording):
            value = Context(int(found[1]), ROUND_HALF_UP).plus(value)
            power = value.adjusted() + 1 - int(found[1])
        elif found := re.search(r"exactly (\d+) decimal", self.wording):
            power = -int(found[1])
        elif found := re.search(r"nearest (?:whole number|1(0+))", self.wording):
            power = len(found[1] or "")
        else:
            assert self.wording.endswith("not rounded")
            return f"{value.normalize():f}"
        return f"{value.quantize(Decimal(1).scaleb(power), ROUND_HALF_UP):f}"

    def accepts(self, text):
        return text.strip().lower() in [each.strip().lower() for each in self.listed]


def quiz_of(archive):
    (name,) = (name for name in archive.namelist() if re.fullmatch(r"(\w+)/\1\.xml", name))
    return etree.fromstring(archive.read(name).replace(b' xmlns="', b' x="', 1))


def stem_of(item):
    return item.findtext("presentation/material/mattext")


def kind_of(item):
    return item.findtext(".//fieldentry")


def blanks_of(item):
    asked = ASKED.findall(stem_of(item))
    boxes = item.findall("presentation/response_lid")
    names = [f"p{number + 1}" for number in range(len(boxes))]
    assert re.findall(r"\[(p\d+)\]", stem_of(item)) == [name for *_, name in asked] == names
    assert [box.get("ident") for box in boxes] == [f"response_{name}" for name in names]
    return [
        Blank(floor, wording, box.xpath("render_choice//mattext/text()"))
        for (floor, wording, _), box in zip(asked, boxes, strict=True)
    ]


def blanks_by_part(item, variant):
    blanks = iter(blanks_of(item))
    return [[next(blanks) for _ in question.key] for question in variant.questions]


def as_asked(blanks, text, box):
    if box.kind == "choice":
        return [text]
    return [blank.typed(value) for blank, value in zip(blanks, read(text, box, ".").values, strict=True)]


def trial(record, archive, rounds):
    """Counts of honest and mistaken answers, and of those among them that Canvas would mark unfairly."""
    counts = Counter()
    for place, (blueprint, group) in enumerate(
        zip(record.blueprints(), quiz_of(archive).findall(".//section/section"), strict=True)
    ):
        variants = [each.variants[place] for each in record.students]
        if kind_of(group.find("item")) != "fill_in_multiple_blanks_question":
            continue
        blanks = list(map(blanks_by_part, group.findall("item"), variants))
        marker, sheets, random = Marker(blueprint), Sheets(blueprint, variants), randomness(1)
        boxes = list(map(marker.boxes, variants))

        def passes(row, at, text, blanks=blanks, boxes=boxes):
            return all(map(Blank.accepts, blanks[row][at], as_asked(blanks[row][at], text, boxes[row][at])))

        for turn in range(rounds):
            students = Students(sheets, random)
            for at, task in enumerate(blueprint.tasks):
                for key, slip in sheets.slips_in(task) if turn == 0 else ():
                    texts = students.answer_wrongly(task, key, slip)
                    for row, mark in enumerate(marker.mark_part(task, variants, texts)):
                        # Below the floor, right and wrong p-values alike are typed as the bound.
                        is_tiny = task.is_p_value and float(mark.typed or 1) < blueprint.exercise.p_floor
                        if mark.verdict == "wrong" and not is_tiny:
                            name = "interval mistakes" if task.kind == "interval" else "mistakes"
                            counts[name] += 1
                            counts[f"{name} accepted"] += passes(row, at, mark.typed)
                for row, mark in enumerate(marker.mark_part(task, variants, students.answer(task))):
                    # An instructor's tolerance may itself refuse honest work.
                    if mark.verdict == "correct" or not task.part.tolerance:
                        counts["honest"] += 1
                        counts["honest rejected"] += not passes(row, at, mark.typed)
    return counts


@pytest.fixture(scope="module")
def bank_zip(bank_record, zipped):
    return zipped(bank_record, "canvas")[0]


@pytest.mark.slow
def test_the_bank_lists_honest_answers_and_no_mistakes(bank_record, bank_zip):
    counts = trial(bank_record, bank_zip, rounds=2)
    assert counts["honest"] > 500 and counts["mistakes"] > 300
    assert counts["honest rejected"] == counts["mistakes accepted"] == 0


@pytest.mark.parametrize(
    ("data", "parts"),
    [
        # Values on both sides of 1 and of 100, and negative ones.
        (
            {"beta1": [-1.02, -0.98], "beta0": [99, 101], "sigma": 1},
            ["b1", "b0", "equation", "t_b1", "p_b1", "df"],
        ),
        # Interval ends and residuals near zero, and p-values on both sides of the floor.
        ({"beta1": [0.3, 0.8], "beta0": [5, 12]}, ["ci_b1", "ci_b0", "p_b1", "t_critical", "residual"]),
        (
            {"y": {"name": "mass", "decimals": 8}, "beta0": 2e-4, "beta1": 3e-6, "sigma": 1e-5},
            ["b1", "sigma2", "ci_b1"],
        ),
        ({"y": {"name": "cost", "decimals": 0}, "beta0": 3e5, "beta1": 2e4, "sigma": 2e5}, ["rss", "ci_b0"]),
        ({}, [{"ask": "rss", "tolerance": {"absolute": 0.05}}, {"ask": "b1", "tolerance": {"absolute": 2}}]),
    ],
)
def test_awkward_numbers_are_listed(issue, zipped, exercise_file, data, parts):
    record = issue([exercise_file(data=data, parts=parts)], 25)
    counts = trial(record, zipped(record, "canvas")[0], rounds=4)
    assert counts["honest"] > 50
    assert counts["honest rejected"] == counts["mistakes accepted"] == 0


def test_all_that_is_listed_is_right_by_our_own_marker(issue, zipped, awkward_exercise):
    record = issue([awkward_exercise], 4)
    (blueprint,) = record.blueprints()
    marker = Marker(blueprint)
    for item, enrolled in zip(
        quiz_of(zipped(record, "canvas")[0]).iter("item"), record.students, strict=True
    ):
        (variant,) = enrolled.variants
        for task, question, blanks in zip(
            blueprint.tasks, variant.questions, blanks_by_part(item, variant), strict=True
        ):
            if len(blanks) == 1:
                marks = marker.mark_part(task, [variant] * len(blanks[0].listed), blanks[0].listed)
                assert [mark.typed for mark in marks if mark.verdict != "correct"] == []
            for blank, (low, high) in zip(blanks, accepted(task.part, question), strict=False):
                assert (
                    task.is_p_value
                    or task.id == "t_critical"
                    or all(low <= float(x) <= high for x in blank.listed)
                )


@pytest.mark.parametrize(
    ("key", "band", "listed", "unlisted"),
    [
        (2.5, (2.48, 2.52), ["2.50", "2.5", "2.48", "2.52"], ["2.47", "2.53", "-2.5", "2"]),
        (-0.1, (-0.101, -0.0998), ["-0.100", "-.1", "-0.1000", "-0.0998", "-0.101"], ["0.1", "-0.0997"]),
        (0.0, (-0.004, 0.004), ["0.0000", "-0.0000", "0", "-.0031", "0.004"], ["0.0041"]),
        (12345.6, (12290, 12410), ["12300", "12400", "12346"], ["12200", "123", "124"]),
    ],
)
def test_spellings(issue, exercise_file, key, band, listed, unlisted):
    record = issue([exercise_file(parts=["b1"])], 1)
    (blueprint,), (variant,) = record.blueprints(), record.students[0].variants
    question = structs.replace(variant.questions[0], key=(key,), band=(band,), figures=3)
    (blank,) = Answers(blueprint).blanks(blueprint.tasks[0], question, variant)
    assert blank.texts[0] == listed[0]
    assert set(listed) <= set(blank.texts) and not set(unlisted) & set(blank.texts)


def test_the_package_is_whole_and_names_nobody(bank_record, bank_zip):
    manifest = etree.fromstring(bank_zip.read("imsmanifest.xml"))
    names = bank_zip.namelist()
    assert sorted([*manifest.xpath("//*[local-name()='file']/@href"), "imsmanifest.xml"]) == sorted(
        set(names)
    )
    quiz = quiz_of(bank_zip)
    meta = etree.fromstring(bank_zip.read(f"{quiz[0].get('ident')}/assessment_meta.xml"))
    assert float(meta.findtext("{*}points_possible")) == bank_record.max_points
    assert sum(map(float, quiz.xpath("//points_per_item/text()"))) == pytest.approx(bank_record.max_points)
    variants = [
        each.variants[at] for at in range(len(bank_record.exercises)) for each in bank_record.students
    ]
    linked = []
    for item, variant in zip(quiz.iter("item"), variants, strict=True):
        stem = stem_of(item)
        assert stem.startswith(f"<p>Variant {variant.code}.</p>") and len(stem) <= 16_384
        assert not re.search(r"\(lower, upper\)|answers to at least|you may write|data:|<svg", stem)
        assert "media/" not in item.findtext("itemfeedback//mattext")
        labels = item.xpath(".//response_label/@ident")
        assert len(labels) == len(set(labels))
        linked += re.findall(r'(?:src|href)="(media/[\w.-]+)"', stem, re.ASCII)
    assert sorted(linked) == sorted(name for name in names if name.startswith("media/"))
    text = (
        b"".join(bank_zip.read(name) for name in names if not name.endswith(".png"))
        + " ".join(names).encode()
    )
    assert not re.search(rb"Zorblat|id\dx|uni\.example|secret-seed", text)


def test_authors_text_stays_text(issue, zipped, awkward_exercise):
    archive, exported = zipped(issue([awkward_exercise], 1), "canvas", plots=True)
    scatter, residuals = (archive.read(name) for name in archive.namelist() if name.endswith(".png"))
    assert scatter.startswith(b"\x89PNG") and scatter != residuals
    (item,) = quiz_of(archive).iter("item")
    assert len(blanks_of(item)) == 10
    assert "<script>" not in stem_of(item) and "<script>x</script>" in html.unescape(stem_of(item))
    assert all(name.isascii() and " " not in name for name in archive.namelist())
    assert any("equally" in note for note in exported.notes)
    assert any("sigma2, pick" in note for note in exported.notes)


def test_a_plots_title_cannot_act_as_typst(issue, zipped, exercise_file):
    def picture(label):
        x = {"name": "rain", "label": label, "range": [5, 45], "decimals": 0}
        archive, _ = zipped(
            issue([exercise_file(data={"x": x}, show=["table", "plot"])], 1), "canvas", plots=True
        )
        (png,) = (archive.read(name) for name in archive.namelist() if name.endswith(".png"))
        return png

    assert picture(r'\u{41} ") #panic() {}') != picture('A ") #panic() {}')


def one_item(issue, zipped, path):
    record = issue([path], 1)
    archive, exported = zipped(record, "canvas")
    return next(quiz_of(archive).iter("item")), record.students[0].variants[0].questions[0], exported.notes


def test_one_number_is_a_numerical_question(issue, zipped, exercise_file):
    item, question, _ = one_item(issue, zipped, exercise_file(parts=["b1"]))
    assert kind_of(item) == "numerical_question" and "[p1]" not in stem_of(item)
    (low,), (high,) = (map(float, item.xpath(f".//{tag}/text()")) for tag in ("vargte", "varlte"))
    assert not item.xpath(".//varequal | .//vargt")
    assert (low, high) == pytest.approx(question.band[0], abs=5e-5)
    assert all(low <= value <= high for end in question.band[0] for value in (end, round(end, 4)))


def test_a_number_that_canvas_would_round_away_is_a_blank(issue, zipped, exercise_file):
    data = {"y": {"name": "mass", "decimals": 8}, "beta0": 2e-4, "beta1": 3e-6, "sigma": 1e-5}
    item, question, notes = one_item(issue, zipped, exercise_file(data=data, parts=["b1"]))
    (blank,) = blanks_of(item)
    assert blank.accepts(blank.typed(Decimal(question.key[0]))) and not blank.accepts("0")
    assert any("4 decimals" in note for note in notes)


def test_one_choice_is_multiple_choice(issue, zipped, exercise_file):
    options = [{"text": "yes", "right": True}, {"text": "no", "hint": "Think again."}]
    item, _, _ = one_item(
        issue, zipped, exercise_file(parts=[{"id": "q", "question": "So?", "options": options}])
    )
    assert kind_of(item) == "multiple_choice_question"
    labels = {label.findtext(".//mattext")[3:]: label.get("ident") for label in item.iter("response_label")}
    assert item.xpath(".//respcondition[setvar]//varequal/text()") == [labels["yes"]]
    assert "Think again." in item.findtext(f"itemfeedback[@ident='{labels['no']}_fb']//mattext")


def test_a_long_table_becomes_the_file_alone(issue, zipped, exercise_file):
    archive, exported = zipped(issue([exercise_file(data={"n": 400})], 1), "canvas")
    stem = stem_of(next(quiz_of(archive).iter("item")))
    assert "<table" not in stem
    assert len(archive.read(re.search(r'href="(.*?)"', stem)[1]).splitlines()) == 401
    assert any("too long" in note for note in exported.notes)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"story": "Long. " * 3000}, "plots: a question is .* at most 16,384"),
        (
            {"parts": ["b0", {"ask": "b1", "tolerance": {"absolute": 0}}]},
            "plots, part b1: .* wider tolerance",
        ),
    ],
)
def test_refusals(issue, zipped, exercise_file, keys, message):
    with pytest.raises(GraderError, match=message):
        zipped(issue([exercise_file(**keys)], 3), "canvas")


@pytest.mark.shared
def test_valid_against_the_dtd(shared, bank_zip, issue, zipped, exercise_file, awkward_exercise):
    dtd = etree.DTD(str(shared / "lms/xsd/qti12/ims_qtiasiv1p2p1.dtd"))
    single = [exercise_file(name=part, parts=[part]) for part in ("t_critical", "slope_meaning", "ci_b1")]
    for archive in (bank_zip, zipped(issue([awkward_exercise, *single], 2), "canvas")[0]):
        quiz = quiz_of(archive)
        # The namespace and the group's points are Canvas's own additions.
        quiz.attrib.clear()
        etree.strip_elements(quiz, "selection_extension")
        assert dtd.validate(quiz), dtd.error_log
