"""Issues an assignment: a variant for each student, and the folder that holds it all."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from msgspec import msgpack, structs

from grader.audit import data_warnings, tolerance_warnings
from grader.course import keys
from grader.course.documents import Documents, Pack
from grader.course.folder import RECORD, Change, Folder
from grader.course.people.folder_names import folder_names
from grader.course.people.identity import Matcher, pair_up
from grader.course.people.roster import Roster, Student, read_roster
from grader.course.progress import Progress, silent
from grader.course.record import Enrolled, Paper, Record
from grader.course.workers import for_each_group, made_in_groups
from grader.errors import GraderError
from grader.exercise.loading import ProblemSet, Source, load_problem_set
from grader.exercise.variant import Variant
from grader.generate.variants import Generator
from grader.tables import DecimalMark, listed, quoted

MAX_STUDENTS = 200_000
DRAWN_TOGETHER = 500
BLANK_ANSWERS = "instructor/answers.csv"


@dataclass(frozen=True)
class Built:
    """What `build` did."""

    folder: Path
    record: Record
    added: int
    """How many students were given work by this run."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def build(
    exercises: Source | Iterable[Source] = (),
    *,
    out: Path | str,
    roster: Path | str | None = None,
    students: int | Sequence[Student] | None = None,
    seed: str | None = None,
    decimal_mark: DecimalMark | None = None,
    templates: Path | str | None = None,
    pdf: bool = False,
    paper: Paper | None = None,
    progress: Progress = silent,
) -> Built:
    """Write an assignment folder, or add late students to one.

    `exercises` are built-in names, exercise files or a problem-set file; to add students they may be
    left out. Give the class as a `roster` file or as `students`, a number or a list. Without a `seed`,
    a secret one is made and stored. Nothing that was issued is ever changed.

    `pdf` also prints the sheets and the key, on A4 unless a `paper` is given. Later builds keep that up.
    """
    class_list = _class_list(roster, students)
    sources = [exercises] if isinstance(exercises, str | Path) else list(exercises)
    problem_set = load_problem_set(sources, Path(templates) if templates else None) if sources else None
    if seed is not None and not seed.strip():
        raise GraderError("The seed is empty. Give some text, or leave it out for a secret one.")
    if paper not in (None, *get_args(Paper)):
        raise GraderError(f"The paper is a4 or letter, not '{paper}'.")
    if not problem_set and not (Path(out) / RECORD).exists():
        raise GraderError(
            f"{out}: has no assignment yet. Name an exercise; `grader list` shows the built-in ones."
        )
    locating_faults = problem_set.locating_faults if problem_set else nullcontext
    with locating_faults(), Folder.open(out, create=True) as folder:
        before = _starting_record(folder, problem_set, seed, decimal_mark)
        generators = [Generator(blueprint) for blueprint in before.blueprints()]
        notes = [*(problem_set.notes if problem_set else ()), *class_list.left_out]
        added = _enrol(before, _newcomers(before, class_list.students, notes), generators, progress)
        paper = paper or before.paper or ("a4" if pdf else None)
        record = structs.replace(before, students=before.students + added, paper=paper)
        with folder.change() as change:
            _write(folder, change, before, record, notes, progress)
            unprinted = _print(folder, change, before, record, progress) if paper else []
            if added and folder.is_graded():
                from grader.course.result_files import rewrite_results  # a first build needs no report

                rewrite_results(folder, change, record, folder.decisions(), progress)
    warnings = [*class_list.warnings, *unprinted, *(_warnings(record, generators) if added else ())]
    return Built(Path(out), record, len(added), (*notes, *_extra_figures(record)), tuple(warnings))


def _class_list(roster: Path | str | None, students: int | Sequence[Student] | None) -> Roster:
    if (roster is None) == (students is None):
        raise GraderError("Give the class either as a roster file (--roster) or as a number (--students).")
    if roster is not None:
        return read_roster(roster)
    assert students is not None
    count = students if isinstance(students, int) else len(students)
    if not 1 <= count <= MAX_STUDENTS:
        raise GraderError(f"A class has from 1 to {MAX_STUDENTS:,} students, not {count:,}.")
    if isinstance(students, int):
        return Roster(tuple(Student(f"s{number:03d}") for number in range(1, count + 1)))
    ((commonest, times),) = Counter(student.id for student in students).most_common(1)
    if times > 1:
        raise GraderError(f"Two students have the id '{commonest}'. Give each their own.")
    return Roster(tuple(students))


def _starting_record(
    folder: Folder, problem_set: ProblemSet | None, seed: str | None, decimal_mark: DecimalMark | None
) -> Record:
    """The stored record, if what is asked for agrees with it, or else a new one."""
    elsewhere = "To start again, build into a new folder."
    if not folder.has(RECORD):
        assert problem_set
        if taken := [name for name in ("students", "instructor", "results") if folder.has(name)]:
            raise GraderError(
                f"{folder.path}: has a `{taken[0]}` folder but no {RECORD}, "
                f"so work could be overwritten. {elsewhere}"
            )
        return Record(
            seed=seed or secrets.token_hex(16),
            title=problem_set.title,
            instructions=problem_set.instructions,
            decimal_mark=decimal_mark or problem_set.decimal_mark,
            templates=problem_set.templates.overrides,
            exercises=problem_set.exercises,
        )
    record = folder.record()
    if seed not in (None, record.seed):
        raise GraderError(
            f"{folder.path}: was issued with another seed. To add students, leave --seed out. {elsewhere}"
        )
    if problem_set and (difference := _difference(record, problem_set)):
        raise GraderError(
            f"{folder.path}: was already issued, and {difference}. To add students to it as issued, name no "
            f"exercise. To change points or tolerances, use `grader regrade`. {elsewhere}"
        )
    return structs.replace(record, decimal_mark=decimal_mark or record.decimal_mark)


def _difference(record: Record, problem_set: ProblemSet) -> str:
    issued = {exercise.name: record.counted(exercise) for exercise in record.exercises}
    if set(issued) != {exercise.name for exercise in problem_set.exercises}:
        return f"its exercises are {', '.join(issued)}"
    for exercise in map(record.counted, problem_set.exercises):
        if changed := [
            key
            for key, value in structs.asdict(exercise).items()
            if value != getattr(issued[exercise.name], key)
        ]:
            return f"`{changed[0]}` of {exercise.name} has changed since"
    if problem_set.instructions not in ("", record.instructions) or problem_set.templates.overrides not in (
        {},
        record.templates,
    ):
        return "its instructions or templates have changed since"
    return ""


def _newcomers(record: Record, roster: Sequence[Student], notes: list[str]) -> list[Student]:
    """Without those whom another export knows by another id. They would be marked on data they never saw."""
    issued = {each.student.id: each.student for each in record.students}
    new, ids = [each for each in roster if each.id not in issued], {each.id for each in roster}
    unlisted = [student for student in issued.values() if student.id not in ids]
    known = {
        row.id: old.id
        for old_id, row in (pair_up(unlisted, new) if unlisted else {}).items()
        # Namesakes in the same kind of roster are two people.
        if (old := issued[old_id]).lms != row.lms
        or old.id == old.name
        or not Matcher([old]).find_same(row).guess
    }
    if known:
        pairs = listed([f"{quoted(new_id)} is {quoted(old_id)}" for new_id, old_id in known.items()], ", ", 5)
        notes.append(
            f"Not added, as they have a sheet under another id: {pairs}. "
            "If they are different people, list both in the roster."
        )
    return [student for student in new if student.id not in known]


def _enrol(
    record: Record, students: list[Student], generators: list[Generator], progress: Progress
) -> tuple[Enrolled, ...]:
    ids = [student.id for student in students]

    def draw(group: Sequence[str]) -> bytes:
        by_exercise = (generator.variants(record.seed, group) for generator in generators)
        # Four times as fast as the pickling that a worker's values would get.
        return msgpack.encode(list(zip(*by_exercise, strict=True)))

    size = min(DRAWN_TOGETHER, *(generator.blueprint.batch_size for generator in generators))
    variants = [
        own
        for drawn in made_in_groups(draw, ids, "Drawing data", progress, size)
        for own in msgpack.decode(drawn, type=list[tuple[Variant, ...]])
    ]
    return tuple(
        map(Enrolled, students, folder_names(ids, (each.folder for each in record.students)), variants)
    )


def _write(
    folder: Folder, change: Change, before: Record, record: Record, notes: list[str], progress: Progress
) -> None:
    change.store(RECORD, record)
    change.write("instructor/key.csv", keys.key_table(record))
    change.write("instructor/parameters.csv", keys.parameter_table(record))
    if (
        not folder.has(BLANK_ANSWERS)
        or (folder.path / BLANK_ANSWERS).read_bytes() == keys.blank_answer_table(before).encode()
    ):
        change.write(BLANK_ANSWERS, keys.blank_answer_table(record))
    elif len(record.students) > len(before.students):
        notes.append(f"{folder.path / BLANK_ANSWERS} has been edited, so it lacks the new students.")
    documents = Documents(record)
    # A file that has gone missing is made again. One that is there may hold a student's work, and stays.
    incomplete = [each for each in before.students if not all(map(folder.has, _file_names(each)))]
    may_exist = bool(before.students)

    def write_files(students: Sequence[Enrolled]) -> None:
        for pack in documents.packs(students):
            for name, content in zip(_file_names(pack.enrolled), _contents(documents, pack), strict=True):
                if not (may_exist and folder.has(name)):
                    change.write(name, content)

    newcomers = record.students[len(before.students) :]
    for_each_group(write_files, [*incomplete, *newcomers], "Writing sheets", progress)


def _print(folder: Folder, change: Change, before: Record, record: Record, progress: Progress) -> list[str]:
    from grader.course.printing import write_pdfs  # loading Typst would slow every other build

    return write_pdfs(folder, change, before, record, progress)


def _file_names(enrolled: Enrolled) -> list[str]:
    own = ["sheet.html", "answers.txt", *(f"{variant.exercise}.csv" for variant in enrolled.variants)]
    return [
        f"instructor/solutions/{enrolled.folder}.html",
        *(f"students/{enrolled.folder}/{name}" for name in own),
    ]


def _contents(documents: Documents, pack: Pack) -> list[str]:
    return [
        documents.solution(pack),
        documents.sheet(pack),
        documents.form(pack.enrolled),
        *(problem.csv for problem in pack.problems),
    ]


def _extra_figures(record: Record) -> list[str]:
    notes = []
    for exercise, variant in zip(record.exercises, record.students[-1].variants, strict=True):
        if asked := [
            f"{each.id} ({each.figures})" for each in variant.questions if each.figures > exercise.figures
        ]:
            notes.append(
                f"{exercise.name}: to tell known mistakes from right answers, "
                f"the sheet asks for more figures in {', '.join(asked)}."
            )
    return notes


def _warnings(record: Record, generators: list[Generator]) -> list[str]:
    warnings: list[str] = []
    for place, generator in enumerate(generators):
        issued = [each.variants[place] for each in record.students]
        warnings += data_warnings(generator, issued)
        warnings += tolerance_warnings(generator.blueprint, generator)
    return warnings
