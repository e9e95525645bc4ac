"""Makes our HTML safe from Moodle's cloze parser and filters, and moves its plots and data into files."""

import base64
import html
import re

from grader.export.question import DATA_LINK, NOT_IN_XML, PLOT

# Moodle's default list. Its filter turns these into pictures, even inside an attribute.
_EMOTICONS = (
    ":-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[ xx-P |-. }-] "
    "(grr) (h) (heart) (y) (n) (martin)"
)
_EMOTICON = re.compile("|".join(map(re.escape, [*_EMOTICONS.split(), "( )"])))
_LIKE_A_GAP = re.compile(r"\{(?=#\d|\d*:[A-Z])")
# Moodle decodes a gap's entities once, and no backslash hides a tilde.
_IN_GAP = str.maketrans({"&": "&amp;", "}": r"\}", "#": r"\#", "~": r"&amp;\#126;"})


def maths(latex: str, is_display: bool) -> str:
    """A formula for Moodle's MathJax filter."""
    text = html.escape(latex.strip(), quote=False)
    return rf"\[{text}\]" if is_display else rf"\({text}\)"


def inert(text: str) -> str:
    """HTML that looks the same, with nothing that Moodle would take for an emoticon or a gap."""
    text = _EMOTICON.sub(lambda found: f"{found[0][:-1]}&#{ord(found[0][-1])};", text)
    return _LIKE_A_GAP.sub("&#123;", text)


def in_gap(text: str) -> str:
    """HTML as an option or as feedback inside a gap."""
    text = inert(text).strip()
    return (text[:-1] + "&#92;" if text.endswith("\\") else text).translate(_IN_GAP)


def text_element(text: str) -> str:
    """Without CDATA, Moodle loses the spaces between tags."""
    return f"<text><![CDATA[{NOT_IN_XML.sub('', text).replace(']]>', ']]]]><![CDATA[>')}]]></text>"


def with_files(page: str) -> tuple[str, str]:
    """The page with links in place of its plots and data, and their `<file>` elements.

    A site that cleans HTML would remove both, were they left in the page.
    """
    files: list[str] = []

    def attach(name: str, encoded: str) -> str:
        files.append(f'<file name="{name}" path="/" encoding="base64">{encoded}</file>')
        return f"@@PLUGINFILE@@/{name}"

    def plot(found: re.Match[str]) -> str:
        address = attach(f"plot{len(files) + 1}.svg", base64.b64encode(found[0].encode()).decode())
        return f'<img src="{address}" alt="{found[1]}" {found[2]} class="img-fluid">'

    def data(found: re.Match[str]) -> str:
        name = re.sub(r"[^A-Za-z0-9.-]", "_", html.unescape(found[1]))
        return f'download="{found[1]}" href="{attach(name, found[2])}"'

    return DATA_LINK.sub(data, PLOT.sub(plot, page)), "".join(files)
