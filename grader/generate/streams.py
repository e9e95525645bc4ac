"""Random numbers that depend on nothing but their key.

They are SHAKE-256 output, so no library's version, other student or order of work can change them.
"""

import base64
import json
from collections.abc import Sequence
from hashlib import shake_256
from typing import NamedTuple

import numpy as np

from grader.regression.samples import Array

SCHEME = 1


class Draw(NamedTuple):
    """One attempt at one student's data. A nudge changes only the last digits of that attempt."""

    key: bytes
    attempt: int = 0
    nudge: int = 0


def student_key(seed: str, exercise: str, student: str) -> bytes:
    return shake_256(json.dumps([SCHEME, seed, exercise, student]).encode()).digest(32)


def _bytes(draw: Draw, purpose: str, count: int) -> bytes:
    return shake_256(b"%b%d:%b" % (draw.key, draw.attempt, purpose.encode())).digest(count)


def uniforms(draws: Sequence[Draw], purpose: str, count: int = 1) -> Array:
    """`count` numbers inside (0, 1) down each column. Asking for more only adds rows."""
    words = np.frombuffer(b"".join(_bytes(draw, purpose, 8 * count) for draw in draws), dtype="<u8")
    return np.ascontiguousarray(((words >> np.uint64(12)).reshape(len(draws), count).T + 0.5) / 2.0**52)


def nudges(draws: Sequence[Draw], purpose: str, count: int) -> Array:
    """`count` numbers inside (−1, 1) down the column of each nudged draw, and zeros down the others."""
    shifts, is_nudged = np.zeros((count, len(draws))), [draw.nudge > 0 for draw in draws]
    own = [Draw(b"%b%d:" % (key, nudge), attempt) for key, attempt, nudge in draws if nudge]
    shifts[:, is_nudged] = 2 * uniforms(own, purpose, count) - 1
    return shifts


def integer(key: bytes, purpose: str) -> int:
    return int.from_bytes(_bytes(Draw(key), purpose, 8))


def code(key: bytes) -> str:
    """Eight letters and digits that name a variant and reveal nothing."""
    return base64.b32encode(_bytes(Draw(key), "code", 5)).decode()
