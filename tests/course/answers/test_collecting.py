import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from grader.course.answers import folders
from grader.course.answers.collecting import TABLE_LAYOUTS, read_answers
from grader.course.answers.forms import blank_form
from grader.course.answers.intake import Entry
from grader.course.people.roster import Student
from grader.errors import GraderError

PARTS = [("birth-weight", "b1"), ("birth-weight", "b0")]
CLASS = [
    Student("1", "Ada Okafor", "ada@uni.edu", "00731", "a_okafor", "canvas", "1041"),
    Student("2", "Bo Müller", "bo@uni.edu", "00732", "bmuller", "moodle", "72"),
    Student("../x", "Cy Berg"),
]
FOLDERS = {"1": "1", "2": "2", "../x": "x-5f"}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def collect(tmp_path):
    def run(files, given=None, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_answers([tmp_path / name for name in given or files], CLASS, PARTS, FOLDERS, **options)

    return run


def counted(collected):
    return {each.student: tuple(each.answers.values()) for each in collected.submissions}


def reported(collected, *phrases):
    return all(any(phrase in problem for problem in collected.problems) for phrase in phrases)


@pytest.mark.parametrize(
    "text",
    [
        "student,birth-weight.b1,B0\n2,0.22,-5\n",
        "id,date,time,b1,b0\n2,2026-09-03,10:15,0.22,-5\n",
        "Homework 1\n\nb0;Email;b1\n-5;BO@uni.edu;0.22\n",
        '"","student","birth.weight.b1","b0"\n"1","732","0.22","\'-5"\n',
        "First name\tLast name\tb1\tb0\tID\nBo\tMüller\t0.22\t-5\t2\n",
        "Timestamp,Username,Total score,1. b1 (slope),1. b1 (slope) [Score],b0: the intercept\n"
        "2026/09/03 1:15:38 PM GMT+2,bo@uni.edu,0 / 0,0.22,-- / 0,-5\n",
        "ID,Start time,Completion time,Email,Name,What is your student ID?,b1,Points - b1,b0 - intercept\n"
        "1,9/3/26 10:00:00,9/3/26 10:15:00,anonymous,,00732,0.22,,-5\n",
        "ID,Startzeit,Fertigstellungszeit,E-Mail,b1,b0\n1,3.9.26 10:00,3.9.26 10:15,bo@uni.edu,0.22,-5\n",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_tables(collect, text, name):
    collected = collect({name: text})
    assert (counted(collected), collected.problems) == ({"2": ("0.22", "-5")}, ())


def test_labelled_answers_are_not_taken_for_the_header(collect):
    collected = collect({"a.csv": "student,b1,intercept,more\n2,b1 = 0.22,b0 = -5,b0: 1\n"})
    assert counted(collected) == {"2": ("b1 = 0.22", "")}


@pytest.mark.parametrize("part", ["score", "name", "time", "2", "se_b1-x"])
def test_any_part_id_can_head_a_column(tmp_path, part):
    (tmp_path / "a.csv").write_text(f"student,{part}\n1,0.22\n", encoding="utf-8")
    assert counted(read_answers([tmp_path / "a.csv"], CLASS, [("e", part)], FOLDERS)) == {"1": ("0.22",)}


def test_microsoft_workbook(collect):
    book = openpyxl.Workbook()
    book.active.append(["Id", "Start time", "Completion time", "Email", "Name", "Slope (b1)", "b0"])
    book.active.append(
        [1, datetime(2026, 9, 3), datetime(2026, 9, 4, 8), "bo@uni.edu", "Bo Müller", 0.22, -5.0]
    )
    book.save(buffer := io.BytesIO())
    collected = collect({"a.xlsx": buffer.getvalue()})
    assert counted(collected) == {"2": ("0.22", "-5")}
    assert collected.submissions[0].timestamp == datetime(2026, 9, 4, 8)
    assert collected.submissions[0].source.endswith("a.xlsx:2")
    assert reported(collected, "'Slope (b1)' was read as")


def test_bad_rows_columns_and_files_never_stop_the_class(collect):
    text = 'student,b1,b00\n1," 0.22\n\u200b",3\n2,0,22,3\nbo@uni.ed,1,1\n,1,1\n'
    collected = collect({"a.csv": text, "b.xlsx": b"PK\x03\x04"}, ["a.csv", "b.xlsx", "absent.csv"])
    assert counted(collected) == {"1": (" 0.22\n\u200b", "")}
    assert reported(collected, "Did you mean 'b0'", "a.csv:4: the row of '2'", "Did you mean 'bo@uni.edu'")
    assert reported(collected, "a.csv:6: these answers name no", "b.xlsx: is not", "absent.csv: cannot")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,b1\n1,2", "names the student"),
        ("student,x\n1,2", "by a part"),
        ("student,b1\n9,2", "'9' is not"),
    ],
)
def test_nothing_usable_is_an_error(collect, text, message):
    with pytest.raises(GraderError, match=message):
        collect({"a.csv": text})


def test_a_blank_row_replaces_nothing(collect):
    collected = collect({"a.csv": "student,b1,b0\n1,0.22,\n1, ,\n2,,\n"})
    assert (counted(collected), collected.unanswered) == ({"1": ("0.22", "")}, ("1", "2"))
    assert collect({"a.csv": "student,b1,b0\n1,,\n"}).submissions == ()


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ("2026-09-03 13:00", "2026-09-03 9:00", "first"),
        ("9/3/2026 1:00 PM", "9/3/2026 9:00 AM", "first"),
        ("01/10/2026 9:00", "30/09/2026 9:00", "first"),
        ("01/10/2026 9:00", "02/09/2026 9:00", "second"),
        ("2026-09-03 13:00", "2026-09-03 13:00", "second"),
        ("2026-09-03 13:00", "", "second"),
    ],
)
def test_the_latest_counts_or_else_the_later_row(collect, first, second, winner):
    collected = collect({"a.csv": f"Timestamp,student,b1\n{first},1,first\n{second},1,second\n"})
    assert counted(collected)["1"][0] == winner
    assert reported(collected, "'1' has 2 submissions")


def test_duplicates_across_files(collect):
    timed = {f"{day}.csv": f"Timestamp,student,b1\n2026-09-{day} 9:00,1,{day}" for day in ("20", "10")}
    assert counted(collect(timed))["1"][0] == "20"
    assert counted(collect({**timed, "1.txt": "b1: late"}))["1"][0] == "late"


def test_a_signed_in_address_outranks_a_typed_id(collect):
    collected = collect(
        {"a.csv": "Timestamp,Student ID,Email Address,b1\n2026-09-03 9:00,00731,bo@uni.edu,5"}
    )
    assert list(counted(collected)) == ["2"]
    assert reported(collected, "are different students")


def test_a_name_is_a_last_resort(collect):
    collected = collect({"a.csv": "id,name,b1\n,Cy Berg,1\n99,Ada Okafor,2\n"})
    assert list(counted(collected)) == ["../x"]
    assert reported(collected, "'Cy Berg' as '../x'", "'99' / 'Ada Okafor' is not on the roster")


@pytest.mark.parametrize(
    "name",
    [
        "Bo Müller_72_assignsubmission_file/answers.txt",
        "Bo Müller_9_assignsubmission_file_/week/1.txt",
        "Participant_72_assignsubmission_file_answers.txt",
        "mullerbo_LATE_555_98765_answers-1.txt",
        "397063-2557369 - Bo Müller - Sep 24, 2024 926 PM/answers.txt",
        "397063-2557369 - Bo Müller - Sep 24, 2024 926 PM - answers.txt",
        "Home_work_bmuller_attempt_2026-09-03-10-15-38_answers.txt",
        "export/submission_88/answers.txt",
        "students/2/mine.txt",
        "2/answers.txt",
        "00732.TXT",
    ],
)
@pytest.mark.parametrize("as_zip", [False, True])
def test_the_file_name_outranks_the_line_inside(collect, name, as_zip):
    files = {
        name: "student: 1\r\nb1: −0.22\r\n".encode("utf-16"),
        "__MACOSX/._a.txt": b"\x00\x05",
        "export/submission_metadata.yml": "---\nsubmission_88:\n"
        "  :submitters:\n  - :name: B\n    :sid: 00732\n",
    }
    files = {"in.zip": zipped(files)} if as_zip else {f"in/{name}": data for name, data in files.items()}
    collected = collect(files, ["in.zip" if as_zip else "in"])
    assert counted(collected) == {"2": ("−0.22", "")}
    assert reported(collected, "are different students")


def test_an_assignment_folder_is_read_without_noise(collect):
    form = blank_form(CLASS[2], [("b1", "Slope"), ("b0", "Intercept")], "Homework")
    files = {
        "hw/students/x-5f/answers.txt": form.replace("b1: ", "b1: 0.22"),
        "hw/students/x-5f/sheet.html": "<p>b1: 9",
        "hw/students/x-5f/birth-weight.csv": "x,y\n1,2",
        "hw/students/1/answers.txt": form.replace("../x", "1"),
        "hw/instructor/answers.csv": "student,b1\n1,5",
    }
    for given in ("hw", "hw/students"):
        collected = collect(files, [given])
        assert (counted(collected), len(collected.unanswered), len(collected.problems)) == (
            {"../x": ("0.22", "")},
            1,
            1,
        )


def test_a_folder_named_like_a_student_does_not_own_its_forms(collect):
    files = {"1/bo.txt": "student: 2\nb1: 5", "1/answers (1).txt": "student: ../x\nb1: 6"}
    assert counted(collect(files, ["1"])) == {"2": ("5", ""), "../x": ("6", "")}


def test_what_else_an_lms_zip_holds(collect):
    attempt = "HW_a_okafor_attempt_2026-09-03-10-15-38"
    files = {
        f"{attempt}.txt": "Name: Ada\nDate Submitted: today\n\nSubmission Field:\nNone.\n\nComments:\nb1: 9",
        f"{attempt}_work.zip": zipped({"answers.txt": "b1: 1"}),
        "Bo Müller_72_assignsubmission_onlinetext/onlinetext.html": "<body><p>b1: &lt;2</p><p>b0:&nbsp;3</p>",
        "bergcy_7_8_all.csv": "student,b1\n1,666",
        "bergcy_7_9_answers.txt": "{\\rtf1 b1: 4}",
    }
    collected = collect({"in.zip": zipped(files)})
    assert counted(collected) == {"1": ("1", ""), "2": ("<2", "3")}
    assert reported(collected, "all.csv: was not read", "Save it as plain text")
    assert len(collected.problems) == 2


def test_google_zips_its_table(collect):
    assert list(counted(collect({"Form.csv.zip": zipped({"Form.csv": "student,b1\n1,2"})}))) == ["1"]


def test_limits(collect, monkeypatch):
    archive = {"in.zip": zipped({"1.txt": "b1: 1", "2.txt": "b1: " + "1" * 1_000_000})}
    collected = collect(archive)
    assert list(counted(collected)) == ["1"]
    assert reported(collected, "2.txt: is over the limit")
    for limit in ("MAX_EXPANDED_BYTES", "MAX_FILES"):
        with monkeypatch.context() as patch:
            patch.setattr(folders, limit, 1)
            with pytest.raises(GraderError, match="over the limit of 1 "):
                collect(archive)


def test_another_layout_can_be_added(collect):
    def quiz(table, reading):
        row = table.rows[0]
        return [Entry(reading.matcher.find(row.cells[0]).student, {"birth-weight.b1": row.cells[1]}, "quiz")]

    collected = collect({"q.csv": "Email address,Response 1\nbo@uni.edu,5"}, layouts=(*TABLE_LAYOUTS, quiz))
    assert counted(collected) == {"2": ("5",)}


def test_notes_beside_the_form_do_not_replace_it(collect):
    own = "Bo Müller_72_assignsubmission_file"
    collected = collect({"in.zip": zipped({f"{own}/answers.txt": "b1: 1", f"{own}/notes.txt": "b0: 2"})})
    assert counted(collected) == {"2": ("1", "")}
    assert reported(collected, "notes.txt")


def test_a_zipped_folder_gives_its_table_unless_it_is_a_students(collect):
    table = "student,b1\n1,2"
    assert list(counted(collect({"in.zip": zipped({"week 1/class.csv": table})}))) == ["1"]
    for folder in ("2", "Bo Müller", "Bo Müller_72_assignsubmission_file"):
        with pytest.raises(GraderError, match="a student may have handed it in"):
            collect({"in.zip": zipped({f"{folder}/class.csv": table})})


def test_a_title_may_end_in_its_label(collect):
    collected = collect({"a.csv": "student,What is the slope b1?,Standard error of b0\n1,0.2,3\n"})
    assert counted(collected) == {"1": ("0.2", "")}
    assert reported(collected, "was read as birth-weight.b1", "'Standard error of b0' is not a part")


def test_a_zip_bomb_is_refused_unopened(collect):
    with pytest.raises(GraderError, match="200 times its size"):
        collect({"in.zip": zipped({f"{number}.txt": "\n" * 999_000 for number in range(11)})})
