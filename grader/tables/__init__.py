"""The one reader and writer of users' tables: CSV, TSV and XLSX."""

from grader.tables.files import ZIP_ERRORS, decode, over_limit, read_bytes, read_member, require_modest_zip
from grader.tables.numbers import DecimalMark, Numbers, numbers_in, read_numbers
from grader.tables.reading import parse_table, read_table
from grader.tables.rows import Row, Table
from grader.tables.text import fold, listed, mended, printable, quoted
from grader.tables.writing import csv_text

__all__ = [
    "ZIP_ERRORS",
    "DecimalMark",
    "Numbers",
    "Row",
    "Table",
    "csv_text",
    "decode",
    "fold",
    "listed",
    "mended",
    "numbers_in",
    "over_limit",
    "parse_table",
    "printable",
    "quoted",
    "read_bytes",
    "read_member",
    "read_numbers",
    "read_table",
    "require_modest_zip",
]
