"""What a sheet says of its answer boxes, so that a student's form can be read without any key."""

import html
import re

import msgspec

from grader.marking.reading import Box, DecimalMark

_IN_SHEET = re.compile(r'<meta name="answer-boxes" content="([^"]*)">')


class AnswerBoxes(msgspec.Struct, frozen=True):
    parts: tuple[tuple[str, str, Box], ...]  # exercise, part id and box, in sheet order
    decimal_mark: DecimalMark | None = None

    def added_to(self, sheet: str) -> str:
        """Done here, not in the template, so that an instructor's own sheet has it too."""
        tag = f'<meta name="answer-boxes" content="{html.escape(msgspec.json.encode(self).decode())}">\n'
        head, end, body = sheet.partition("</head>")
        return head + tag + end + body


def boxes_in(sheet: str) -> AnswerBoxes | None:
    found = _IN_SHEET.search(sheet)
    try:
        return msgspec.json.decode(html.unescape(found[1]), type=AnswerBoxes) if found else None
    except msgspec.DecodeError:
        return None
