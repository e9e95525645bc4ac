"""Users' files as bytes and as text, within limits."""

import math
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError, suggestion

MAX_BYTES = 200_000_000
MAX_EXPANDED_BYTES = 500_000_000
# Real tables shrink about tenfold in a zip, and a zip bomb a thousandfold. A small zip may do either.
MAX_EXPANSION = 200
SMALL_BYTES = 10_000_000

# What a damaged, encrypted or oddly compressed zip file raises.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_bytes(path: Path | str) -> bytes:
    """A file's content, within the size limit."""
    try:
        with Path(path).open("rb") as file:
            # Pipes report no size, hence the bounded read too.
            too_large = Path(path).stat().st_size > MAX_BYTES
            data = b"" if too_large else file.read(MAX_BYTES + 1)
    except OSError as error:
        beside = {each.name for each in Path(path).parent.glob("*")} - {Path(path).name}
        advice = suggestion(Path(path).name, sorted(beside), cutoff=0.8) or " Check the path."
        raise GraderError(f"{path}: cannot be read ({error.strerror}).{advice}") from None
    if too_large or len(data) > MAX_BYTES:
        raise over_limit(str(path), MAX_BYTES, "bytes")
    return data


def decode(data: bytes, name: str) -> str:
    """UTF-16, UTF-8 or Windows-1252 bytes as text."""
    import charset_normalizer

    # With no sample to judge by looks, validity decides. By looks, a UTF-8 "−5.1" is Windows-1252.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match)[:4]:
        raise GraderError(
            f"{name}: is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. Save it as UTF-8."
        )
    return str(match).lstrip("\ufeff")


def require_modest_zip(name: str, members: Sequence[zipfile.ZipInfo]) -> None:
    """Refuse these zipped files, before any is unpacked, if they would grow too much."""
    packed = sum(member.compress_size for member in members)
    unpacked = sum(member.file_size for member in members)
    if unpacked > MAX_EXPANDED_BYTES:
        raise over_limit(name, MAX_EXPANDED_BYTES, "bytes when unpacked")
    if unpacked > max(SMALL_BYTES, MAX_EXPANSION * packed):
        raise over_limit(name, MAX_EXPANSION, "times its size when unpacked")


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A zipped file, unpacked no further than the size that it states. Raises one of `ZIP_ERRORS`."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("only Deflate can be stopped part-way")
    with archive.open(member) as file:
        return file.read(member.file_size)


def over_limit(name: str, limit: int, unit: str) -> GraderError:
    """The refusal of a file that is too large."""
    return GraderError(f"{name}: is over the limit of {limit:,} {unit}. Split it or remove what is unneeded.")
