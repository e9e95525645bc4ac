import json
import re
import unicodedata

import pytest
from pypdf import PdfReader

import grader
from grader import GraderError, Student
from grader.course import printing
from grader.course.regrading import regrade

A4, LETTER = (595, 842), (612, 792)
# No font has this code point, which is not assigned.
NO_GLYPH = "\U000d0000"


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def text(path):
    return unicodedata.normalize("NFKC", " ".join(pages(path)))


def sizes(out):
    return {
        (round(page.mediabox.width), round(page.mediabox.height))
        for path in out.rglob("*.pdf")
        for page in PdfReader(path).pages
    }


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def build(exercise_file, out):
    def build(students=1, paper="a4", **keys):
        return grader.build(exercise_file(**keys), students=students, out=out, seed="print", paper=paper)

    return build


def test_a_sheet_has_its_student_data_and_boxes_but_no_answer(build, out):
    built = build([Student("a1", "Zoë Ng"), Student("b2", "Bo Li")], show=["table", "sums", "plot"])
    variant = built.record.students[0].variants[0]
    sheet = text(out / "students/a1/sheet.pdf")
    for expected in (
        "Zoë Ng",
        "a1",
        variant.code,
        "Rounding.",
        "Page 1 of",
        "sigma2",
        "prediction",
        "Rain (mm)",
    ):
        assert expected in sheet
    assert " ".join(f"{y:.1f}" for y in variant.y) in sheet
    assert "Bo Li" not in sheet
    slope = f"{variant.questions[0].key[0]:.3f}"
    assert slope in text(out / "instructor/key.pdf")
    assert slope not in sheet + text(out / "instructor/sheets.pdf")


def test_a_sheet_is_tagged_with_a_title_and_alt_text(build, out):
    build(show=["table", "plot"])
    reader = PdfReader(out / "students/s001/sheet.pdf")
    assert reader.metadata.title == "Rainfall and yield: s001"
    assert reader.root_object["/MarkInfo"]["/Marked"]
    objects = [reader.get_object(number) for number in range(1, reader.trailer["/Size"])]
    alts = {each["/Alt"]: each["/S"] for each in objects if isinstance(each, dict) and "/Alt" in each}
    assert alts["β̂₁"] == "/Formula"
    assert [kind for alt, kind in alts.items() if alt.startswith("Scatter plot of Crop")] == ["/Figure"]


def test_the_sheets_template_is_given_no_key(exercise_file, out, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/sheet.typ").write_text(
        '#set document(title: "t")\n#read(sys.inputs.content)', encoding="utf-8"
    )
    built = grader.build(exercise_file(), students=1, out=out, seed="s", pdf=True, templates=tmp_path / "own")
    given = text(out / "students/s001/sheet.pdf").replace(" ", "")
    variant = built.record.students[0].variants[0]
    assert variant.code in given
    assert not [question.id for question in variant.questions if repr(question.key[0])[:5] in given]


@pytest.mark.parametrize(("parts", "each"), [(2, 1), (14, 2), (30, 3)])
def test_every_student_starts_on_a_fresh_sheet_of_paper(build, out, parts, each):
    build(2, parts=[{"ask": "prediction", "at": 10 + at, "id": f"p{at}"} for at in range(parts)])
    first, second = (pages(out / f"students/{student}/sheet.pdf") for student in ("s001", "s002"))
    assert len(first) == each
    blank = [""] * (each % 2)
    assert pages(out / "instructor/sheets.pdf") == first + blank + second + blank
    assert all("s001" in page for page in first)
    assert re.findall(r"\bp\d+", " ".join(first)) == [f"p{at}" for at in range(parts)]


def test_layout_that_is_reused_names_no_other_student(build, out):
    parts = [{"ask": "prediction", "at": 10 + at, "id": f"p{at}"} for at in range(14)]
    students = build(printing.MOST_THREADS + 1, parts=parts).record.students
    marks = {mark for each in students for mark in (each.student.id, each.variants[0].code)}
    for each in students:
        path = out / printing.sheet_file(each)
        assert PdfReader(path).metadata.title.endswith(each.student.id)
        own = {each.student.id, each.variants[0].code}
        assert [{mark for mark in marks if mark in page} for page in pages(path)] == [own, own]


def test_a_long_table_prints_every_row(build, out):
    built = build(data={"n": 185}, paper="letter", show=["table", "r-output", "anova"])
    variant, sheet = built.record.students[0].variants[0], text(out / "students/s001/sheet.pdf")
    for number, (x, y) in enumerate(zip(variant.x, variant.y, strict=True), 1):
        assert f" {number} {x:.0f} {y:.1f}" in sheet
    assert "Residual standard error" in sheet
    assert "Analysis of Variance Table" in sheet


def test_a_table_past_the_limit_is_refused_and_nothing_is_written(build, out):
    with pytest.raises(GraderError, match="2,000 rows, not 2,001"):
        build(data={"n": 2001})
    assert not (out / "students").exists()


def test_late_students_get_the_same_paper_and_issued_sheets_stay(build, out):
    build(paper="letter")
    issued = out / "students/s001/sheet.pdf"
    issued.write_bytes(annotated := issued.read_bytes() + b"% my working\n")
    grader.build(students=2, out=out)
    assert issued.read_bytes() == annotated
    assert (out / "students/s002/sheet.pdf").exists()
    assert sizes(out) == {LETTER}
    assert all("s002" in text(out / f"instructor/{name}.pdf") for name in ("sheets", "key"))


def test_a_large_class_has_several_files_and_a_late_student_changes_only_the_last(build, out, monkeypatch):
    monkeypatch.setattr("grader.course.printing.STUDENTS_IN_A_FILE", 2)
    build(3)
    first, second = (out / f"instructor/{name}.pdf" for name in ("sheets", "sheets-2"))
    assert set(re.findall(r"s00\d", text(first))) == {"s001", "s002"}
    first.write_bytes(b"as it was")
    build(4)
    assert first.read_bytes() == b"as it was"
    assert set(re.findall(r"s00\d", text(second))) == {"s003", "s004"}
    (out / "students/s001/sheet.pdf").unlink()
    build(4)
    assert "s001" in text(first) and "s001" in text(out / "students/s001/sheet.pdf")


def test_pdfs_can_be_added_later_and_come_back_the_same(run, exercise_file, out):
    run("build", exercise_file(), "--students", 2, "--out", out)
    assert not sizes(out)
    assert "sheets.pdf" in run("build", "--students", 2, "--out", out, "--pdf").output
    assert sizes(out) == {A4}
    files = {path: path.read_bytes() for path in out.glob("students/*/*.pdf")}
    assert len(files) == 2
    (out / "students/s002/sheet.pdf").unlink()
    run("build", "--students", 2, "--out", out)
    assert {path: path.read_bytes() for path in out.glob("students/*/*.pdf")} == files


def test_new_paper_replaces_only_untouched_sheets(build, out):
    build(2)
    touched = out / "students/s002/sheet.pdf"
    touched.write_bytes(touched.read_bytes() + b"% my working\n")
    (warning,) = grader.build(students=2, out=out, paper="letter").warnings
    assert str(touched) in warning
    assert sizes(out / "students/s001") == sizes(out / "instructor") == {LETTER}
    assert sizes(out / "students/s002") == {A4}


def test_an_unknown_paper_is_refused(build):
    with pytest.raises(GraderError, match="a4 or letter"):
        build(paper="a5")


def test_users_text_stays_text(build, out):
    words = '#panic("x") *a* <b> @c // d \\ $e$ ] ('
    axis = {"name": "rain", "label": "#panic() <&>", "range": [5, 45], "decimals": 0}
    build([Student("a1", words)], title=f"T {words}", data={"x": axis}, show=["plot", "table"])
    for name in ("students/a1/sheet.pdf", "instructor/sheets.pdf", "instructor/key.pdf"):
        assert text(out / name).count(words) >= 2
    assert text(out / "students/a1/sheet.pdf").count("#panic() <&>") >= 3


def test_names_print_or_are_reported(build, out):
    names = ["Nguyễn Thị Hương", "Αλέξανδρος", "Фёдор", "\u202aPasted\u202c", "محمد عبد الله", "שרה", "प्रिया"]
    students = [Student(f"s{place}", name) for place, name in enumerate([*names, f"Li {NO_GLYPH}"])]
    (warning,) = build(students).warnings
    assert "print U+D0000 on the sheet of s7. " in warning
    for place, name in enumerate(names[:4]):
        assert name.strip("\u202a\u202c") in text(out / f"students/s{place}/sheet.pdf")
    assert "Li \ufffd" in text(out / "students/s7/sheet.pdf")


def test_a_plot_title_with_no_font_is_reported_once(build):
    axis = {"name": "rain", "label": f"rain {NO_GLYPH}", "range": [5, 45], "decimals": 0}
    (warning,) = build(3, data={"x": axis}, show=["plot", "sums"]).warnings
    assert "print U+D0000 on every sheet. " in warning


def test_a_formula_that_cannot_print_is_named(build):
    with pytest.raises(GraderError, match=r"plots: cannot print \$\\angl\{n\}\$"):
        build(story=r"An annuity, $\angl{n}$.")


def test_the_key_numbers_its_pages_across_batches(build, out, monkeypatch):
    monkeypatch.setattr(printing, "ANSWERS_AT_A_TIME", 8)
    build(5)
    key = pages(out / "instructor/key.pdf")
    assert [page.rpartition("Page ")[2] for page in key] == ["1", "2", "3"]
    record = json.loads((out / "instructor/record.json").read_text(encoding="utf-8"))
    assert all(each["variants"][0]["code"] in " ".join(key) for each in record["students"])


def test_a_regrade_brings_the_key_up_to_date(build, exercise_file, out):
    slope = build(parts=["b1"]).record.students[0].variants[0].questions[0].key[0]
    regrade(out, exercise_file(parts=[{"ask": "b1", "points": 3, "tolerance": {"absolute": 2}}]))
    key = text(out / "instructor/key.pdf")
    assert "3 points" in key
    assert float(re.search(r"\d to (\d\.\d+)", key)[1]) == pytest.approx(slope + 2, abs=0.001)


@pytest.mark.slow
def test_every_built_in_exercise_prints(out):
    names = [exercise.name for exercise in grader.list_exercises()]
    built = grader.build(names, students=1, out=out, seed="bank", pdf=True)
    assert not [warning for warning in built.warnings if "font" in warning]
    sheet = text(out / "students/s001/sheet.pdf")
    assert all(variant.code in sheet for variant in built.record.students[0].variants)
