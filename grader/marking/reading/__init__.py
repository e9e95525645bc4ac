"""Reads what students type: normalise, tokenise, parse.

The grammar consumes the whole text, evaluates no code and never sees the key. Text that could
mean two things is refused, with a reason for the student.
"""

from grader.marking.reading.box import Box, DecimalMark, Reading
from grader.marking.reading.reader import decimal_mark_of, read

__all__ = ["Box", "DecimalMark", "Reading", "decimal_mark_of", "read"]
