"""Finds submissions whose wrong answers fit another student's data.

Pairs of wrong answers are looked up among everyone's keys and answers, so no student is compared with
all the others. Each pair of students that this turns up is then weighed on every number in the assignment.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.course.people.roster import Student
from grader.course.record import Record
from grader.course.report.coincidence import Coincidence
from grader.course.results import Result
from grader.marking.marks import Mark
from grader.regression.rounding import to_figures
from grader.regression.samples import Array, Mask

Rows = NDArray[np.intp]

# The most that the chance of any flag may be in a class where nobody copied. It is far less in practice,
# as honest wrong answers seldom look like anybody's right ones: see benchmarks/grading.py.
FALSE_FLAGS = 0.05
# No match that is likelier than this is worth an instructor's time, however many others there are.
LIKELIEST = 0.01
# Two matching parts, beside others of that exercise that do not match, are what honest classes throw up.
LIKELIEST_FOR_TWO = 0.00005
LOOKUP_FIGURES = 3
# Each number is looked up together with each of the next few.
NEIGHBOURS = 4
# Two numbers that this many students share identify none of them.
MOST_SHARING = 25
# How an answer stands with the student's own data.
NO_NUMBER, RIGHT, FOLLOWS, KNOWN_MISTAKE, UNEXPLAINED = range(5)


class Resemblance(NamedTuple):
    """Answers that do not fit a student's own data, and do fit another's. It is not proof of anything."""

    student: Student
    other: Student
    parts: tuple[str, ...]
    """Each `exercise.part` that matches the other's key or answer."""
    wrong: int
    """How many of those are not right for the student's own data."""
    chance: float
    """Roughly, the chance that independent work would match anyone in the class so closely."""


def _standing(mark: Mark) -> int:
    if mark.verdict == "correct":
        return RIGHT
    return FOLLOWS if mark.verdict == "follow-through" else KNOWN_MISTAKE if mark.mistakes else UNEXPLAINED


class _Numbers:
    """A row for each student, and a column for each number asked for: an interval has two."""

    def __init__(self, record: Record, results: Sequence[Result]) -> None:
        by_student = {result.student.id: result.marks for result in results}
        self._marks = [by_student.get(each.student.id) for each in record.students]
        questions = [[q for variant in each.variants for q in variant.questions] for each in record.students]
        self.columns = [
            (place, end)
            for place, question in enumerate(questions[0])
            for end in range(0 if question.options else len(question.key))
        ]
        self.keys, self.typed, self.low, self.high = np.empty((4, len(questions), len(self.columns)))
        self.standing = np.empty(self.keys.shape, dtype=int)
        for column, (place, end) in enumerate(self.columns):
            self.keys[:, column] = [own[place].key[end] for own in questions]
            self.low[:, column] = [own[place].band[end][0] for own in questions]
            self.high[:, column] = [own[place].band[end][1] for own in questions]
            self.typed[:, column] = [float(self._text(marks, place, end)) for marks in self._marks]
            self.standing[:, column] = [_standing(marks[place]) if marks else 0 for marks in self._marks]
        # Anyone may guess zero.
        self.typed[~((np.abs(self.typed) > 1e-300) & (np.abs(self.typed) < 1e300))] = np.nan
        self.standing[np.isnan(self.typed)] = NO_NUMBER
        self.part_of = np.array([place for place, _ in self.columns], dtype=int)
        self._first = np.array([end == 0 for _, end in self.columns], dtype=bool)
        codes = [
            [variant.code for variant in each.variants for _ in variant.questions] for each in record.students
        ]
        self.codes = np.array(codes)[:, self.part_of]
        # In an LMS quiz, a student who did not take it saw no data.
        is_quiz = any(result.submission.variants for result in results)
        self.has_data = np.array([bool(marks) or not is_quiz for marks in self._marks])

    @staticmethod
    def _text(marks: Sequence[Mark] | None, place: int, end: int) -> str:
        if not marks or not (text := marks[place].read_as) or text[0] == "<":
            return "nan"
        numbers = text.split(";")
        return numbers[end] if end < len(numbers) else "nan"

    def half_units(self, rows: Rows, column: int) -> Array:
        """Half of the last place that each of these answers gives."""
        distinct, where = np.unique(self.typed[rows, column], return_inverse=True)
        powers = [int(Decimal(repr(value)).normalize().as_tuple().exponent) for value in distinct.tolist()]
        return np.asarray((0.5 * 10.0 ** np.array(powers, dtype=float))[where])

    def parts_in(self, chosen: Mask) -> Rows:
        """How many parts each row's chosen columns belong to."""
        return np.asarray(chosen[:, self._first].sum(axis=1))

    def whole_parts(self, chosen: Mask) -> Mask:
        """The chosen columns, but for half of an interval or equation."""
        first = np.flatnonzero(self._first)
        return np.asarray(np.logical_and.reduceat(chosen, first, axis=1)[:, self._first.cumsum() - 1])


def resemblances(record: Record, results: Sequence[Result]) -> list[Resemblance]:
    """At most one for each student, the least likely by chance first."""
    if len(record.students) < 3 or not results:
        return []
    numbers = _Numbers(record, results)
    if not numbers.columns:
        return []
    unexplained = numbers.parts_in(numbers.standing == UNEXPLAINED)
    suspects = (unexplained > 0) & (numbers.parts_in(numbers.standing > RIGHT) > 1)
    best: dict[int, tuple[tuple[float, ...], Resemblance]] = {}
    for row, rank, found in _weighed(record, numbers, *_candidates(numbers, suspects)):
        if row not in best or rank < best[row][0]:
            best[row] = rank, found
    # Many honest students make one slip and carry it through, and few make several that nothing explains.
    # So these groups are tested apart, each with its share of the allowance for false flags.
    one_slip = numbers.parts_in(numbers.standing > FOLLOWS) == 1
    groups = ((one_slip, 0.05), (~one_slip & (unexplained == 1), 0.35), (unexplained > 1, 0.6))
    flagged: list[Resemblance] = []
    for group, share in groups:
        matched = [found for row, (_, found) in best.items() if group[row]]
        flagged += _significant(matched, int((group & suspects).sum()), share * FALSE_FLAGS)
    return sorted(flagged, key=lambda each: each.chance)


def _significant(found: list[Resemblance], tested: int, allowance: float) -> list[Resemblance]:
    """The Benjamini–Hochberg rule, under which a crowd of copies does not raise the bar for each."""
    found = sorted(found, key=lambda each: each.chance)
    passing = (rank for rank, each in enumerate(found, 1) if each.chance * tested <= allowance * rank)
    return found[: max(passing, default=0)]


def _candidates(numbers: _Numbers, suspects: Mask) -> tuple[Rows, Rows]:
    """Pairs of rows: two of the first's wrong answers round to two of the second's keys, or answers."""
    count, width = numbers.keys.shape
    rounded = to_figures(np.nan_to_num(np.concatenate([numbers.typed, numbers.keys])), LOOKUP_FIGURES)
    codes = [np.unique(column, return_inverse=True)[1].astype(np.int64) for column in rounded.T]
    pairs = [np.empty(0, dtype=np.int64)]
    for first in range(width):
        for second in range(first + 1, min(first + 1 + NEIGHBOURS, width)):
            rows = np.flatnonzero(suspects & (numbers.standing[:, [first, second]] > RIGHT).all(axis=1))
            if not rows.size:
                continue
            both = codes[first] * 2 * count + codes[second]
            # Keys are searched apart from answers, so that a crowd of copies cannot hide their source.
            for known in (both[:count], both[count:]):
                order = known.argsort()
                start, stop = (known[order].searchsorted(both[rows], side) for side in ("left", "right"))
                sizes = np.where(stop - start > MOST_SHARING, 0, stop - start)
                places = np.repeat(start - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
                pairs.append(np.repeat(rows, sizes).astype(np.int64) * count + order[places])
    rows, others = np.divmod(np.unique(np.concatenate(pairs)), count)
    return rows[rows != others], others[rows != others]


def _weighed(
    record: Record, numbers: _Numbers, rows: Rows, others: Rows
) -> Iterator[tuple[int, tuple[float, ...], Resemblance]]:
    """The pairs that are unlikely by chance, each with its row and its rank as that row's source."""
    typed, own, theirs = numbers.typed[rows], numbers.standing[rows], numbers.standing[others]
    # Students who drew the same variant in a quiz share answers honestly, wrong ones too.
    other_data = (numbers.codes[rows] != numbers.codes[others]) & numbers.has_data[others, None]
    is_key = other_data & (numbers.low[others] <= typed) & (typed <= numbers.high[others])
    is_same = other_data & (np.abs(typed - numbers.typed[others]) <= 1e-9 * np.abs(typed))
    matches = numbers.whole_parts(is_key | is_same)
    # The source is the one whose data account for more of the shared answers.
    fits_theirs = (matches & (is_key | (theirs < UNEXPLAINED))).sum(axis=1)
    lead = fits_theirs - (matches & (own < UNEXPLAINED)).sum(axis=1)
    wrong = numbers.parts_in(matches & (own > RIGHT))
    plausible = np.flatnonzero((lead > 0) & (wrong > 1))

    coincidence, chances = Coincidence(numbers.keys), np.ones(typed.shape)
    for column in range(typed.shape[1]):
        at = plausible[matches[plausible, column]]
        value, key = typed[at, column], numbers.keys[others[at], column]
        reach = numbers.half_units(rows[at], column)
        # Another's wrong answer is taken to be as easy to hit, for its size, as their key.
        reach = np.where(
            is_same[at, column], reach * np.abs(key / value), np.maximum(reach, np.abs(value - key))
        )
        chances[at, column] = coincidence.alone(column, key, reach)

    classmates, parts = len(record.students) - 1, record.parts
    exercise_of = np.array([parts[place][0] for place in numbers.part_of])
    for pair in plausible[chances[plausible].prod(axis=1) * classmates <= LIKELIEST].tolist():
        counted, ways = _evidence(numbers.part_of, exercise_of, own[pair], matches[pair])
        chance = classmates * ways * coincidence.together(counted, chances[pair, counted].tolist())
        keys = tuple(dict.fromkeys(".".join(parts[place]) for place in numbers.part_of[matches[pair]]))
        differing = (own[pair] > NO_NUMBER) & ~matches[pair]
        is_stray = len(keys) == 2 and not set(exercise_of[differing]).isdisjoint(exercise_of[matches[pair]])
        if chance <= (LIKELIEST_FOR_TWO if is_stray else LIKELIEST):
            student, other = (record.students[each[pair]].student for each in (rows, others))
            rank = (-len(keys), -float(lead[pair]), chance)
            yield int(rows[pair]), rank, Resemblance(student, other, keys, int(wrong[pair]), chance)


def _evidence(
    part_of: Rows, exercise_of: NDArray[np.str_], standing: Rows, matches: Mask
) -> tuple[list[int], int]:
    """The columns that count, and how many other sets of them would have looked as striking.

    Students with similar data have similar right answers, and one slip carries into later parts. So unless
    a whole exercise matches, only answers that are wrong in their own right count.
    """
    counted: list[int] = []
    ways, touched, exercises = 1, 0, dict.fromkeys(exercise_of.tolist())
    for exercise in exercises:
        answered = (exercise_of == exercise) & (standing > NO_NUMBER)
        is_whole = matches[answered].all() and (standing[answered] > RIGHT).any()
        if hits := np.flatnonzero(answered & matches & (is_whole | (standing > FOLLOWS))).tolist():
            counted += hits
            ways *= 1 if is_whole else math.comb(len(set(part_of[answered])), len(set(part_of[hits])))
            touched += 1
    if len(set(part_of[counted])) < 2:
        return [], 1
    return counted, ways * math.comb(len(exercises), touched)
