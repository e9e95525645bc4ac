"""Joins Typst's PDFs into one, tags included, writing each as it comes so that memory stays flat.

It reads only what Typst writes: one plain cross-reference table, one list of pages, no spare whitespace.
"""

import re
import struct
import zlib
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import BinaryIO

_CATALOG, _PAGES, _TAGS, _OUTLINE, _INFO = range(1, 6)
_OBJECTS_IN_A_STREAM = 500
_ENTRY = struct.Struct(">BQH")  # a row of the cross-reference stream
_REFERENCE = re.compile(rb"(\d+) 0 R")
_PARENT_KEY = re.compile(rb"(/StructParents? )(\d+)")
_CELL_ID = re.compile(rb"\((U\d+x\d+y\d+)\)")
_BRACKET = re.compile(rb"\\.|[()]")
_TEXT_ENTRY = re.compile(rb"/(?:Alt|T|Title|Contents|URI|ActualText|E)\(")


class JoinedPdf:
    """Call `add` for each document, and then `finish`."""

    def __init__(self, file: BinaryIO, title: str) -> None:
        self._file, self._title = file, title
        # The cross-reference rows, compressed as they come. Those of the first few objects are added last.
        self._rows, self._packer, self._next = bytearray(), zlib.compressobj(), _INFO + 1
        self._pages: list[int] = []
        self._documents: list[int] = []
        self._parent_trees: list[int] = []
        self._id_trees: list[int] = []
        self._bookmarks: list[tuple[str, int]] = []
        self._parent_keys = 0
        self._roles = b""
        file.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def add(self, pdf: bytes, bookmark: str, *, duplex: bool = False) -> None:
        """With `duplex`, an odd number of pages is followed by a blank one."""
        heads, streams, catalog = _objects(pdf)
        pages, tags = (int(_find(rb"/%s (\d+) 0 R" % key, catalog)) for key in (b"Pages", b"StructTreeRoot"))
        numbers = [b"%d 0 R" % (self._next + place - 1) for place in range(len(heads) + 1)]
        numbers[pages], numbers[tags] = b"%d 0 R" % _PAGES, b"%d 0 R" % _TAGS
        new_references = {b"%d" % old: new for old, new in enumerate(numbers)}
        # Table cells have ids, which must stay unique and in order.
        new_id = b"(%07d\\1)" % len(self._documents)

        def renumbered(syntax: bytes) -> bytes:
            pieces = _REFERENCE.split(syntax)
            pieces[1::2] = [new_references[old] for old in pieces[1::2]]
            syntax = b"".join(pieces)
            syntax = _PARENT_KEY.sub(lambda key: b"%s%d" % (key[1], int(key[2]) + self._parent_keys), syntax)
            return _CELL_ID.sub(new_id, syntax)

        heads = _outside_text(renumbered, b"\0".join(heads)).split(b"\0")
        own_pages = _numbers(_find(rb"/Kids\[(.*?)\]", heads[pages - 1]))
        size = _find(rb"/MediaBox(\[.*?\])", heads[own_pages[-1] - self._next])
        tag_root = heads[tags - 1]
        heads[pages - 1] = heads[tags - 1] = b"null"
        self._write(heads, streams)
        self._pages += own_pages
        self._bookmarks.append((bookmark, own_pages[0]))
        self._graft(tag_root)
        if duplex and len(own_pages) % 2:
            blank = b"<</Type/Page/Parent %d 0 R/Resources<<>>/MediaBox%s>>" % (_PAGES, size)
            self._pages.append(self._append(blank))

    def _graft(self, tag_root: bytes) -> None:
        """Hang one document's tags, and its two indexes of them, on the joined file's."""
        self._roles = _find(rb"/RoleMap(<<.*?>>)", tag_root)
        self._documents += _numbers(_find(rb"/K\[(.*?)\]", tag_root))
        parents = _numbers(_find(rb"/Nums\[(.*?)\]", tag_root))
        keys = range(self._parent_keys, self._parent_keys + len(parents))
        pairs = b" ".join(b"%d %d 0 R" % pair for pair in zip(keys, parents, strict=True))
        self._parent_trees.append(self._append(b"<</Limits[%d %d]/Nums[%s]>>" % (keys[0], keys[-1], pairs)))
        self._parent_keys = keys.stop
        if ids := sorted(re.findall(rb"(\(\w+\))(\d+ 0 R)", tag_root)):
            names = b"".join(map(b"".join, ids))
            self._id_trees.append(
                self._append(b"<</Limits[%s%s]/Names[%s]>>" % (ids[0][0], ids[-1][0], names))
            )

    def finish(self) -> None:
        first, last = self._next, self._next + len(self._bookmarks) - 1
        self._write(
            [
                b"<</Parent %d 0 R/Title%s/Dest[%d 0 R/Fit]" % (_OUTLINE, _text(title), page)
                + (b"/Prev %d 0 R" % (number - 1) if number > first else b"")
                + (b"/Next %d 0 R>>" % (number + 1) if number < last else b">>")
                for number, (title, page) in enumerate(self._bookmarks, first)
            ]
        )
        ids = b"/IDTree<</Kids%s>>" % _array(self._id_trees) if self._id_trees else b""
        roots = {
            _CATALOG: b"<</Type/Catalog/Pages %d 0 R/StructTreeRoot %d 0 R/Outlines %d 0 R/Lang(en)"
            b"/MarkInfo<</Marked true>>/ViewerPreferences<</DisplayDocTitle true>>>>"
            % (_PAGES, _TAGS, _OUTLINE),
            _PAGES: b"<</Type/Pages/Count %d/Kids%s>>" % (len(self._pages), _array(self._pages)),
            _TAGS: b"<</Type/StructTreeRoot/RoleMap%s/K%s/ParentTree<</Kids%s>>/ParentTreeNextKey %d%s>>"
            % (self._roles, _array(self._documents), _array(self._parent_trees), self._parent_keys, ids),
            _OUTLINE: b"<</Type/Outlines/First %d 0 R/Last %d 0 R/Count %d>>"
            % (first, last, last - first + 1),
            _INFO: b"<</Title%s>>" % _text(self._title),
        }
        rows = _ENTRY.pack(0, 0, 0xFFFF) + b"".join(self._put(*root) for root in roots.items())
        start = self._file.tell()
        self._rows += self._packer.compress(_ENTRY.pack(1, start, 0) + rows) + self._packer.flush()
        size, fixed = self._next + 1, _INFO + 1
        self._put(
            self._next,
            b"<</Type/XRef/Size %d/Index[%d %d 0 %d]/W[1 8 2]/Root %d 0 R/Info %d 0 R/Filter/FlateDecode"
            b"/Length %d>>" % (size, fixed, size - fixed, fixed, _CATALOG, _INFO, len(self._rows)),
            bytes(self._rows),
        )
        self._file.write(b"startxref\n%d\n%%%%EOF\n" % start)

    def _write(self, heads: list[bytes], streams: dict[int, bytes] | None = None) -> None:
        """Write objects under the next free numbers. Tags are many, so are packed."""
        first, streams = self._next, streams or {}
        rows = [b""] * len(heads)
        for place, stream in streams.items():
            rows[place] = self._put(first + place, heads[place], stream)
        plain = [place for place in range(len(heads)) if place not in streams]
        for start in range(0, len(plain), _OBJECTS_IN_A_STREAM):
            places, number = plain[start : start + _OBJECTS_IN_A_STREAM], first + len(rows)
            offsets = accumulate((len(heads[place]) + 1 for place in places), initial=0)
            index = b"".join(
                b"%d %d " % (first + at, offset) for at, offset in zip(places, offsets, strict=False)
            )
            packed = zlib.compress(index + b"\n".join(heads[place] for place in places), 1)
            head = b"<</Type/ObjStm/N %d/First %d/Filter/FlateDecode/Length %d>>"
            rows.append(self._put(number, head % (len(places), len(index), len(packed)), packed))
            for position, place in enumerate(places):
                rows[place] = _ENTRY.pack(2, number, position)
        self._rows += self._packer.compress(b"".join(rows))
        self._next += len(rows)

    def _append(self, head: bytes) -> int:
        """Write one object under the next free number, and return that."""
        self._rows += self._packer.compress(self._put(self._next, head))
        self._next += 1
        return self._next - 1

    def _put(self, number: int, head: bytes, stream: bytes | None = None) -> bytes:
        """Write one object, and return its cross-reference row."""
        row = _ENTRY.pack(1, self._file.tell(), 0)
        body = head if stream is None else b"%s\nstream\n%s\nendstream" % (head, stream)
        self._file.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
        return row


def _objects(pdf: bytes) -> tuple[list[bytes], dict[int, bytes], bytes]:
    """Each object without its stream, object 1 first; the streams by place in that list; the catalog."""
    end = int(pdf[pdf.rindex(b"startxref") :].split()[1])
    starts = [int(start) for start in re.findall(rb"(\d{10}) 00000 n", pdf[end:])]
    ends = dict(pairwise([*sorted(starts), end]))
    heads, streams = [], {}
    for place, start in enumerate(starts):
        body = pdf[pdf.index(b"\n", start) + 1 : pdf.rindex(b"\nendobj", start, ends[start])]
        if body.endswith(b"\nendstream"):
            body, _, streams[place] = body.removesuffix(b"\nendstream").partition(b"\nstream\n")
        heads.append(body)
    return heads, streams, heads[int(_find(rb"/Root (\d+) 0 R", pdf[end:])) - 1]


def _outside_text(change: Callable[[bytes], bytes], objects: bytes) -> bytes:
    """Change all but the strings that hold users' text, where `1 0 R` is no reference."""
    syntax, texts, done = [], [], 0
    while entry := _TEXT_ENTRY.search(objects, done):
        depth = 1
        for bracket in _BRACKET.finditer(objects, entry.end()):
            if not (depth := depth + {b"(": 1, b")": -1}.get(bracket[0], 0)):
                break
        syntax.append(objects[done : entry.start()])
        texts.append(objects[entry.start() : (done := bracket.end())])
    changed = change(b"\1".join([*syntax, objects[done:]])).split(b"\1")
    return b"".join(map(b"".join, zip(changed, [*texts, b""], strict=True)))


def _find(pattern: bytes, syntax: bytes) -> bytes:
    found = re.search(pattern, syntax)
    assert found, f"this version of Typst writes no {pattern!r}"
    return found[1]


def _numbers(references: bytes) -> list[int]:
    return [int(number) for number in _REFERENCE.findall(references)]


def _array(numbers: list[int]) -> bytes:
    return b"[%s]" % b" ".join(b"%d 0 R" % number for number in numbers)


def _text(text: str) -> bytes:
    return b"<FEFF%s>" % text.encode("utf-16-be").hex().encode()
