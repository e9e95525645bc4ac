"""Cuts our HTML and MathML down to what the QTI 2.1 schema allows."""

import html
import re
from xml.etree import ElementTree

from markupsafe import Markup

from grader.errors import GraderError

_MATHML = "http://www.w3.org/1998/Math/MathML"
# Every other attribute is dropped. QTI 2.1 has MathML 2, and no styles.
_ATTRIBUTES = {
    "a": ("href",),
    "img": ("src", "alt", "width"),
    "th": ("scope", "colspan", "rowspan"),
    "td": ("colspan", "rowspan"),
    "textEntryInteraction": ("responseIdentifier", "expectedLength"),
    "choiceInteraction": ("responseIdentifier", "shuffle", "maxChoices"),
    "simpleChoice": ("identifier",),
    "math": ("display",),
    "mstyle": ("displaystyle",),
    "mi": ("mathvariant",),
    "mo": ("stretchy",),
    "mover": ("accent",),
    "mspace": ("width",),
    "mfrac": ("linethickness",),
}
_NAMED_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;|apos;)\w+;")


def as_qti(fragment: str, source: str) -> Markup:
    """`source` names the template, for the message if it does not write XML."""
    try:
        root = ElementTree.fromstring(
            f"<div>{_NAMED_ENTITY.sub(lambda e: html.unescape(e[0]), fragment)}</div>"
        )
    except ElementTree.ParseError as error:
        raise GraderError(
            f"The template {source}, or one that it uses, writes HTML that QTI cannot hold ({error}). "
            "Close every tag, as in <br />, and quote every attribute."
        ) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.tag == "figure":
            element.tag = "div"
        elif element.tag == "mrow" and "displaystyle" in element.attrib:
            element.tag = "mstyle"
        elif element.tag == "table" and element.find("tbody") is None:
            # A Markdown table can be a heading alone, and QTI requires a body.
            for head in element.iterfind("thead"):
                head.tag = "tbody"
        allowed = _ATTRIBUTES.get(element.tag, ())
        element.attrib = {name: value for name, value in element.attrib.items() if name in allowed}
        if element.tag == "math":
            element.set("xmlns", _MATHML)
    return Markup(ElementTree.tostring(root, encoding="unicode"))
