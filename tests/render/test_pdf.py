import io
import unicodedata

import pytest
from pypdf import PdfReader

from grader.errors import GraderError
from grader.exercise.templates import Templates
from grader.render.pdf import Typesetter
from grader.render.pdf_joining import JoinedPdf
from grader.render.typst_markup import printed

TEMPLATES = {
    "_text.typ": '#import "markup.typ": markup\n#set document(title: "t")\n'
    "#markup(json(sys.inputs.content).text)",
    "_reads.typ": '\n#read("../secret.txt")',
}


@pytest.fixture(scope="module")
def typesetter():
    with Typesetter.open(Templates(TEMPLATES)) as typesetter:
        yield typesetter


@pytest.fixture
def pdf(typesetter):
    def pdf(markdown):
        result = typesetter.typeset("_text.typ", {"text": printed(markdown)})
        assert not result.missing
        return result.pdf

    return pdf


def letters(pdf):
    text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ('#panic("x") <a> @b // c /* d ~ -- "e"', '#panic("x")<a>@b//c/*d~--"e"'),
        ("$5 and $10", "$5and$10"),
        (r'$\text{a" \#panic() "}$', "a”#panic()”"),
        (r"$panic(1) \operatorname{read}(x) // \#x$", "panic(1)read(x)//#x"),
        ("*a* **b** `#c` ![d](/e)", "ab#c!d(/e)"),
        ("```\n#panic()\n```", "#panic()"),
        ("3. a\n4. b\n   - c", "3.a4.b•c"),
        ("| a | b |\n|-|-:|\n| $x$ | 2 |", "abx2"),
        ("# Head\n> quote\n\n---", "Headquote"),
        ("[R](https://example.org) <https://example.org/b>", "R(https://example.org)https://example.org/b"),
        ("$3{,}14$", "3,14"),
        (r"$\frac{a, b}{c} \sqrt[3]{x}$", "a,bc3√x"),
        (r"$e \overset{iid}{\sim} N$", "eiid∼N"),
        (r"$\boxed{x} {\color{red} y} \textbf{z}$", "xyz"),
        (r"$$\begin{aligned}a&=b\\c&=d\end{aligned}$$", "a=bc=d"),
        (r"$$\begin{align}a&=b\end{align}$$", "a=b(1)"),
        (r"$\begin{matrix}1&2\\3\end{matrix}$", "123"),
    ],
)
def test_wording_prints_as_written(pdf, markdown, expected):
    assert sorted(letters(pdf(markdown))) == sorted(expected)


def test_a_formula_nested_too_deeply_is_named():
    with pytest.raises(GraderError, match=r"cannot print \$x\^.*nested too deeply"):
        printed("$" + "x^{" * 30 + "2" + "}" * 30 + "$")


def test_a_template_cannot_read_outside_its_folder_and_its_line_is_named(typesetter):
    with pytest.raises(GraderError, match=r"_reads\.typ:2: .*root"):
        typesetter.typeset("_reads.typ", {})


def test_joining_keeps_pages_links_and_tags(pdf):
    address = "https://example.org/(a)"
    documents = [
        pdf(
            rf"Student {name} $\text{{(1 0 R) (}}$ $\text{{((2 0 R))}}$ <{address}>"
            + "\n\n| h |\n|-|\n| cell |"
        )
        for name in "ABC"
    ]
    file = io.BytesIO()
    joined = JoinedPdf(file, "Ωmega")
    for name, document in zip("ABC", documents, strict=True):
        joined.add(document, name, duplex=name == "A")
    joined.finish()

    reader = PdfReader(file, strict=True)
    assert reader.metadata.title == "Ωmega"
    assert [page.extract_text()[:9] for page in reader.pages] == ["Student A", "", "Student B", "Student C"]
    assert [(mark.title, reader.get_destination_page_number(mark)) for mark in reader.outline] == [
        ("A", 0),
        ("B", 2),
        ("C", 3),
    ]
    root = reader.root_object["/StructTreeRoot"]
    assert [each.get_object().raw_get("/P") for each in root["/K"]] == [root.indirect_reference] * 3
    pairs = [item for kid in root["/ParentTree"]["/Kids"] for item in kid.get_object()["/Nums"]]
    parents = dict(zip(pairs[::2], pairs[1::2], strict=True))
    for page in (reader.pages[number] for number in (0, 2, 3)):
        tags = [tag.get_object() for tag in parents[page["/StructParents"]].get_object()]
        assert {tag.raw_get("/Pg") for tag in tags} == {page.indirect_reference}
        assert {tag["/Alt"] for tag in tags if "/Alt" in tag} == {"(1 0 R) (", "((2 0 R))"}
        link = page["/Annots"][0].get_object()
        assert link["/A"]["/URI"] == address
        assert parents[link["/StructParent"]].get_object().raw_get("/Pg") == page.indirect_reference
    names = [item for kid in root["/IDTree"]["/Kids"] for item in kid.get_object()["/Names"]]
    assert names[::2] == sorted(set(names[::2])) == [cell.get_object()["/ID"] for cell in names[1::2]]
    assert len(names) == 6
