import csv
import io
import random
import zipfile

import openpyxl
import pytest

from grader.errors import GraderError
from grader.tables import csv_text, decode, parse_table, read_numbers

CLEAN = ((1.5, 2.0, 3.25), (10.0, -20.5, 1234.5))


def numbers(tmp_path, content, columns=("x", "y"), **options):
    path = tmp_path / "data.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_numbers(path, columns, **options)


def table(text):
    return parse_table(text.encode(), "t.csv", {"id", "a", "b"}.__contains__)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,10\n2,-20.5\n3.25,1234.5",
        "x;y\r\n1,5;10\r\n2;-20,5\r\n3,25;1.234,5\r\n",
        "```csv\nx,y\n1.5,10\n2,-20.5\n3.25,1234.5\n```\n",
        "sep=;\nx;y\n1.5;10\n2;-20.5\n3.25;1234.5\n",
        "x\ty\r1,5\t10\r2\t-20,5\r3,25\t1 234,5\r",
        'Cars, 1920; a study\n\n, X , Y ,\n,1.5, 10,\n,,,\n,2 ,-20.5,\n,3.25, "1,234.5",\n',
        '"","x","y"\n"1",1.5,10\n"2",2,-20.5\n"3",3.25,1.2345e3\n',
        "x,y\n1.5,10,\n2,-20.5,\n3.25,1234.5,\n",
        "x,y\n1.5,10\nx,y\n2,-20.5\n3.25,1234.5\n",
        'x,y,qui\n"1,5",10,Zoë\n2,"-20,5",José\n"3,25","1234,5",\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_way_of_saving_gives_the_same_numbers(tmp_path, text, encoding):
    result = numbers(tmp_path, text.encode(encoding))
    assert (result.columns, result.dropped) == (CLEAN, 0)


@pytest.mark.parametrize("text", ["b1: −5.106", "1,5,845E−03", "\u200b0.2\u202e", "😀" * 30, "Müller", ""])
def test_utf8_is_never_taken_for_windows_1252(text):
    assert decode(text.encode(), "f") == text


def test_windows_1252_symbols_are_read():
    assert decode("b1: ±2.024".encode("cp1252"), "f") == "b1: ±2.024"


def test_workbook_is_read_from_the_sheet_with_the_headings():
    data = workbook([["Notes"]], [["Title"], [], ["id", "a"], [12345.0, 0.22], ["007", "#DIV/0!"]], [["id"]])
    result = parse_table(data, "t.xlsx", {"id", "a"}.__contains__)
    assert [(row.line, row.cells) for row in result.rows] == [(4, ["12345", "0.22"]), (5, ["007", "#DIV/0!"])]
    assert len(result.unread_sheets) == 1


def test_a_formula_without_a_result_is_not_blank():
    result = parse_table(workbook([["id", "a"], ["s", "=1<2"]]), "t.xlsx", {"id", "a"}.__contains__)
    assert result.rows[0].cells == ["s", "=1<2"]


def test_missing_values_drop_their_rows(tmp_path):
    result = numbers(tmp_path, "X,y,z\n1,2,NA\nNA,3,1\n4,,1\n5,NaN,1\n6,7,\n")
    assert (result.columns, result.names, result.dropped) == (((1, 6), (2, 7)), ("X", "y"), 3)


def test_one_column_keeps_its_decimal_commas(tmp_path):
    assert numbers(tmp_path, "x\n0,5\n2\n", ["x"]).columns == ((0.5, 2),)


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x,y\n1,1.234\n", 1.234),
        ("x;y\n1;1,234\n", 1.234),
        ("x;y\n0,5;1.234\n", 1234),
        ("x;y\n0.5;1.234\n", 1.234),
        ('x,y\n0.5,"1,234"\n', 1234),
        ("x\ty\n0,5\t1,234\n", 1.234),
    ],
)
def test_the_file_settles_three_digits_after_a_mark(tmp_path, text, y):
    assert numbers(tmp_path, text).columns[1] == (y,)


def test_a_stated_decimal_mark_settles_the_rest(tmp_path):
    assert numbers(tmp_path, "x\ty\n1\t1,234\n", decimal_mark=",").columns[1] == (1.234,)
    assert numbers(tmp_path, "x\ty\n1\t1,234\n", decimal_mark=".").columns[1] == (1234,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\ty\n1\t1,234\n", r":2: '1,234' .* 1.234 or 1234"),
        ("x;y\n1;1.234\n", r":2: '1.234' .* 1.234 or 1234"),
        ("x;y\n1;0,5\n2;0.5\n", r":3: '0.5' .* decimal mark"),
        ("x,y\n1,2\n2,-Inf\n", r":3: '-Inf' in column 'y' is not finite"),
        ("x,y\n1,1e999\n", "not finite"),
        ("x,y\n1,2\n2,tall\n", r":3: 'tall' in column 'y' is not a number"),
        ("x,y\n1,2\n2,0,22\n", ":3: has more cells"),
        ("x,yy\n1,2\n", "Did you mean 'yy'"),
        ("x,y,y\n1,2,3\n", "2 columns are named 'y'"),
        ("who,x,y\na,1,2\nTotal,1,2\n", ":3: is a total"),
        ("\n\n", "is empty"),
    ],
)
def test_refusals_name_the_cause(tmp_path, text, message):
    with pytest.raises(GraderError, match=message):
        numbers(tmp_path, text)


@pytest.mark.parametrize("text", ["id,a,b\ns,0,22,-5\n", "id,a,b\ns,0,22,\n", "id,a,b,\ns,0,22,-5\n"])
def test_a_split_number_marks_its_row(text):
    assert "more cells" in table(text).rows[0].fault


def test_an_unclosed_quote_spoils_only_its_row():
    rows = table('id,a,b\ns,"1,2\nt,3,4\nu,"5",6\n').rows
    assert [bool(row.fault) for row in rows] == [True, False, False]
    assert [(row.line, row.cells) for row in rows[1:]] == [(3, ["t", "3", "4"]), (4, ["u", "5", "6"])]


def test_cells_survive_writing_and_reading():
    typed = [
        "=1+1",
        "'=x",
        "-foo",
        " a ",
        "a\r\nb\rc",
        "9" * 200_000,
        "\u200b1\x00",
        'say "x"',
        "'tis",
        "a\u2028b",
    ]
    assert [row.cells[1] for row in table(csv_text(["id", "a"], enumerate(typed))).rows] == typed


def test_text_stays_text_and_numbers_stay_numbers():
    cells = ["=1+1", "@x", "+a", "-foo", "\t=1", "-1+1", "-5.1", "-5.1;-2e-05", -3.0, 0.1 + 0.2, 7, None]
    assert list(csv.reader(io.StringIO(csv_text(["h"], [cells]))))[1] == [
        *["'=1+1", "'@x", "'+a", "'-foo", "'\t=1", "'-1+1"],
        *["-5.1", "-5.1;-2e-05", "-3", "0.30000000000000004", "7", ""],
    ]


def test_byte_order_mark_only_where_excel_needs_it():
    assert csv_text(["name"], [["Zoe"]]) == "name\nZoe\n"
    assert csv_text(["name"], [["Zoë"]]) == "\ufeffname\nZoë\n"


@pytest.mark.parametrize(
    "limit", ["files.MAX_BYTES", "reading.MAX_BYTES", "reading.MAX_ROWS", "reading.MAX_CELLS"]
)
def test_text_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"grader.tables.{limit}", 5)
    with pytest.raises(GraderError, match="over the limit of 5"):
        numbers(tmp_path, "x,y\n" + "1,2\n" * 9)


def test_workbook_limits(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD900000"] = "x", 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(GraderError, match="20,000,000 cells"):
        read_numbers(tmp_path / "far.xlsx", ["x"])
    monkeypatch.setattr("grader.tables.files.MAX_EXPANDED_BYTES", 100)
    with pytest.raises(GraderError, match="when unpacked"):
        numbers(tmp_path, workbook([["x", "y"]]))


def test_other_files_are_refused_by_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
    (tmp_path / "cut.xlsx").write_bytes(workbook([["x"]])[:900])
    for name in ("a.docx", "cut.xlsx", "absent.csv", "."):
        with pytest.raises(GraderError, match=r"not a readable XLSX|cannot be read"):
            read_numbers(tmp_path / name, ["x"])


def test_any_text_comes_back_from_each_encoding():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("ab1,; \n–±üÉ×²’€ß", k=chance.choice([1, 2, 5, 200])))
        is_ambiguous = text.encode("cp1252").decode(errors="ignore").encode() == text.encode("cp1252")
        for encoding in ("utf-8", "utf-8-sig", "utf-16", *["cp1252"] * (not is_ambiguous)):
            assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark_is_not_misread(encoding):
    with pytest.raises(GraderError, match="byte-order mark"):
        decode("id,name\n1,Zoë\n".encode(encoding), "f")


def handmade(rows, texts=()):
    """A workbook whose only sheet has this XML."""
    source, buffer = zipfile.ZipFile(io.BytesIO(workbook())), io.BytesIO()
    own = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in texts)}</sst>",
    }
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in ({name: source.read(name) for name in source.namelist()} | own).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def shared_text(index):
    return f'<row><c t="s"><v>{index}</v></c></row>'


@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        (shared_text(1) * 600, "bytes of text"),
        ("<row>" + "<c><v>1</v></c>" * 5000 + '</row><row r="5000"><c><v>1</v></c></row>', "cells"),
        ('<row><c r="xfd9000"><v>1</v></c></row>', "cells"),
        (" " * 11_000_000, "times its size"),
    ],
    ids=["shared text", "cells without places", "lower case", "padding"],
)
def test_a_small_workbook_cannot_fill_memory(rows, limit):
    with pytest.raises(GraderError, match=f"over the limit of .* {limit}"):
        parse_table(handmade(rows, ["x", "y" * 1_000_000]), "t.xlsx", bool)


def test_one_long_text_does_not_condemn_a_workbook():
    data = handmade(shared_text(1) + shared_text(0) * 600, ["x", "y" * 1_000_000])
    assert len(parse_table(data, "t.xlsx", bool).rows) == 600
