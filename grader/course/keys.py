"""The instructor's tables: the key, the true parameters and a blank table of answers."""

from collections.abc import Iterable, Iterator, Sequence
from string import ascii_uppercase

from grader.course.answers.forms import part_labels
from grader.course.record import Record
from grader.marking.bands import accepted
from grader.tables import csv_text


def _joined(numbers: Iterable[float]) -> str:
    return ";".join(repr(number).removesuffix(".0") for number in numbers)


def key_table(record: Record) -> str:
    def rows() -> Iterator[Sequence[object]]:
        for enrolled in record.students:
            for exercise, variant in zip(record.exercises, enrolled.variants, strict=True):
                for part, question in zip(exercise.parts, variant.questions, strict=True):
                    if question.options:
                        answer = [ascii_uppercase[int(question.key[0]) - 1], "", "", ""]
                    else:
                        lows, highs = zip(*accepted(part, question)[: len(question.key)], strict=True)
                        answer = [*map(_joined, (question.key, lows, highs)), str(question.figures)]
                    yield (enrolled.student.id, exercise.name, part.id, *answer, variant.code)

    return csv_text(["student", "exercise", "part", "answer", "low", "high", "figures", "variant"], rows())


def parameter_table(record: Record) -> str:
    rows = (
        (enrolled.student.id, variant.exercise)
        + ((truth.beta0, truth.beta1, truth.sigma, truth.fault) if (truth := variant.truth) else ("",) * 4)
        for enrolled in record.students
        for variant in enrolled.variants
    )
    return csv_text(["student", "exercise", "beta0", "beta1", "sigma", "fault"], rows)


def blank_answer_table(record: Record) -> str:
    labels = part_labels(record.parts)
    return csv_text(
        ["student", *labels], ([each.student.id] + [""] * len(labels) for each in record.students)
    )
