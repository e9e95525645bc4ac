import io
import unicodedata

import pytest
from pypdf import PdfReader

from grader.errors import GraderError
from grader.exercise.templates import Templates
from grader.render.pdf import Typesetter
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
