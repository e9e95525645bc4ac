import random
import re

import pytest

from grader.exercise import markup
from grader.render.html import HtmlMarkdown, table_blocks
from grader.render.text import plain_text, unicode_maths


def test_plain_prose_comes_out_as_the_parser_would_give_it():
    rng, words = (
        random.Random(1),
        ["a", "1", "1.", "2)", "-", " ", "  ", "\n", "=", "é", "(", "'", "%", ":", "0.5"],
    )
    for _ in range(3000):
        text = "".join(rng.choices(words, k=rng.randint(1, 6))).strip()
        assert HtmlMarkdown().block(text) == markup.parser().render(text), repr(text)


def test_prose_with_maths_comes_out_as_the_parser_would_give_it(monkeypatch):
    rng, words = (
        random.Random(2),
        ["$x$", "$a_1 * b_2*$", "$", "$", "x", "1", " ", " ", "\n", "\\", "-", "|", "`", "²"],
    )
    texts = ["".join(rng.choices(words, k=rng.randint(1, 7))).strip() for _ in range(5000)]

    def rendered():
        return list(map(HtmlMarkdown(lambda latex, is_display: f"[{is_display} {latex}]").block, texts))

    quickly = rendered()
    monkeypatch.setattr("grader.render.html._PLAIN_PROSE", re.compile("(?!)"))
    assert quickly == rendered()


def test_raw_html_stays_text_and_prices_are_not_maths():
    html = HtmlMarkdown().block(
        "<script>x</script> ![a](http://example.org/a.png) costs $5 and $10, but $x^2$"
    )
    assert "<script" not in html
    assert "<img" not in html
    assert "$5 and $10" in html
    assert html.count("<math") == 1


@pytest.mark.parametrize("n", [3, 10, 13, 50, 185])
def test_table_blocks_keep_every_row_in_order(n):
    rows = [(str(row),) for row in range(n)]
    assert [row for block in table_blocks(rows) for row in block] == rows


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\hat{\beta}_1 = \frac{S_{xy}}{S_{xx}}", "β̂₁ = Sxy / Sxx"),
        (r"\frac{a - b}{\sqrt{n}} = -2.5 \times 10^{-3}", "(a − b) / √n = −2.5 × 10⁻³"),
        (r"\frac{1}{a \times b}", "1 / (a × b)"),
        (r"\sum (x_i - \bar{x})^2", "Σ(xᵢ − x̄)²"),
    ],
)
def test_maths_reads_well_in_a_terminal(latex, text):
    assert unicode_maths(latex) == text


def test_lists_and_tables_survive_in_a_terminal():
    assert plain_text("- *one*\n- $x^2$\n\n|a|b|\n|-|-|\n|1|22|") == "- one\n- x²\n\na   b\n1  22"
