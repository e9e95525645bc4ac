"""Collects a class's answers from tables, forms, folders and zips."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import msgspec

from grader.course.answers.folders import (
    MAX_FORM_BYTES,
    TABLE_SUFFIXES,
    Unpacker,
    Upload,
    is_form,
    is_typed_online,
)
from grader.course.answers.forms import Form, PartIndex, Parts, parse_form
from grader.course.answers.intake import Entry, Intake, Layout, first_named
from grader.course.answers.senders import Sender, Senders, is_receipt, without_markup
from grader.course.answers.tables import answer_table, column_for_each_part, is_blank, unusable_table
from grader.course.answers.times import time_order
from grader.course.people.identity import Match
from grader.course.people.roster import Student
from grader.course.submission import Submission
from grader.errors import GraderError
from grader.tables import decode, listed, mended, over_limit, quoted, read_bytes

TABLE_LAYOUTS: tuple[Layout, ...] = (column_for_each_part,)
"""Tried in turn on each table. `grade` puts the layout of a quiz's download before them."""

_LMS_NOTES = ("submission_metadata.yml", "index.html")


class Collected(msgspec.Struct, frozen=True):
    """Each student's last submission here is the one that counts."""

    submissions: tuple[Submission, ...]
    problems: tuple[str, ...]
    unanswered: tuple[str, ...] = ()
    """The students whom wholly blank rows and forms name, where that is clear."""


def read_answers(
    paths: Iterable[Path | str],
    students: Sequence[Student],
    parts: Parts,
    folders: Mapping[str, str],
    layouts: Sequence[Layout] = TABLE_LAYOUTS,
) -> Collected:
    """Read all that can be read, and list the rest. `folders` maps ids to names under students/.

    Raises `GraderError` only if nothing given can be used.
    """
    collector = _Collector(students, parts, folders, layouts)
    entries: list[list[Entry]] = []
    problems = collector.problems
    for path in dict.fromkeys(map(Path, paths)):
        try:
            found = collector.read(path)
        except GraderError as error:
            problems.append(str(error))
            continue
        if not found:
            problems.append(f"{path}: holds no answers. Give a table, or forms saved as .txt files.")
        entries.append(found)
    blanks = [entry for found in entries for entry in found if is_blank(entry.answers)]
    submissions, blank = _in_order(entries, problems), len(blanks)
    if not submissions and not blank:
        raise GraderError(listed(problems, "\n", 20) or "No answer files were given. Name at least one.")
    if guesses := listed(list(dict.fromkeys(collector.guesses)), ", ", 10):
        problems.append(f"Matched by name alone, so worth a check: {guesses}.")
    if blank:
        count = "1 row or form has" if blank == 1 else f"{blank} rows or forms have"
        problems.append(f"{count} no answers at all; a blank one is not a submission and replaces nothing.")
    unanswered = tuple(entry.student.id for entry in blanks if entry.student)
    return Collected(tuple(submissions), tuple(problems), unanswered)


def form_text(upload: Upload) -> str:
    """What a handed-in form says, if it is plain text."""
    if upload.size > MAX_FORM_BYTES:
        raise over_limit(upload.source, MAX_FORM_BYTES, "bytes for a form")
    data = upload.read()
    if data.startswith((b"{\\rtf", b"PK\x03\x04", b"%PDF")):
        raise GraderError(f"{upload.source}: is a formatted document. Save it as plain text.")
    return decode(data, upload.source)


def _in_order(files: list[list[Entry]], problems: list[str]) -> list[Submission]:
    """By time where that settles it, first within each file and then across them; otherwise as given."""

    def by_time(entries: list[Entry]) -> list[Entry]:
        order = time_order([entry.times for entry in entries]) if len(entries) > 1 else None
        return [entries[position] for position in order] if order else entries

    by_student: dict[str, dict[int, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for number, entries in enumerate(files):
        for entry in entries:
            if entry.student and not is_blank(entry.answers):
                by_student[entry.student.id][number].append(entry)
    submissions = []
    for student, by_file in by_student.items():
        own = by_time([entry for entries in by_file.values() for entry in by_time(entries)])
        if len(own) > 1:
            timed = time_order([entry.times for entry in own]) and own[-1].times != own[-2].times
            problems.append(
                f"{quoted(student)} has {len(own)} submissions. The {'latest' if timed else 'last given'}, "
                f"{own[-1].source}, counts; not {listed([entry.source for entry in own[:-1]], ', ', 5)}."
            )
        for entry in own:
            time = entry.times[0] if len(set(entry.times)) == 1 else None
            person = entry.student if entry.variants else None
            submissions.append(Submission(student, entry.answers, entry.source, time, entry.variants, person))
    return submissions


class _Collector(Intake):
    def __init__(
        self, students: Sequence[Student], parts: Parts, folders: Mapping[str, str], layouts: Sequence[Layout]
    ) -> None:
        super().__init__(students, PartIndex(parts))
        self._layouts = layouts
        self._owners = {folders[student.id]: student for student in students if student.id in folders}
        self._handed_out = {"sheet.html", "sheet.pdf", *(f"{exercise}.csv" for exercise, _ in parts)}

    def read(self, path: Path) -> list[Entry]:
        with ExitStack() as stack:
            unpacker = Unpacker(stack, self.problems.append)
            if path.is_dir():
                return self._uploads(list(unpacker.folder(path)))
            if path.suffix.lower() == ".zip" and path.is_file():
                return self._uploads(list(unpacker.archive(path, mended(str(path)), (mended(path.name),), 1)))
        data = read_bytes(path)
        upload = Upload.on_disk(path, path.absolute().parts[-3:], len(data), lambda: data)
        if upload.suffix in TABLE_SUFFIXES:
            return self._table(upload)
        try:
            return self._table(upload)  # a spreadsheet's "Unicode text" is a .txt file too
        except GraderError:
            if not is_form(upload):
                raise
        return self._form(upload, Senders([], self.matcher).of(upload))

    def _table(self, upload: Upload) -> list[Entry]:
        table = answer_table(upload.read(), upload.source, self.parts)
        for layout in self._layouts:
            if (entries := layout(table, self)) is not None:
                return entries
        raise unusable_table(table, self.parts)

    def _uploads(self, uploads: list[Upload]) -> list[Entry]:
        senders = Senders(uploads, self.matcher)
        entries = []
        # Zipping a folder puts everything one level down. A student's own folder is not such a one.
        first, *others = {upload.path[1] for upload in uploads} or {""}
        is_wrapped = not (others or first in self._owners or self.matcher.find(first).candidates)
        for upload in sorted(uploads, key=_form_last):
            name = upload.path[-1]
            try:
                if is_form(upload):
                    entries += self._form(upload, senders.of(upload))
                elif name in _LMS_NOTES or (name in self._handed_out and len(upload.path) > 2):
                    continue
                # A table may speak for anybody, so one that a student handed in is not read.
                elif (
                    upload.suffix in TABLE_SUFFIXES
                    and len(upload.path) <= 2 + is_wrapped
                    and not senders.of(upload)
                ):
                    entries += self._table(upload)
                elif upload.suffix in TABLE_SUFFIXES and name not in self._handed_out:
                    self.problems.append(
                        f"{upload.source}: was not read, as a student may have handed it in, and a table "
                        "can speak for anybody. If it is your own, name it in the command."
                    )
                elif name not in self._handed_out:
                    self.problems.append(
                        f"{upload.source}: was not read, as it is not a .txt form. "
                        "If it holds answers, copy them into one."
                    )
            except GraderError as error:
                self.problems.append(str(error))
        return entries

    def _form(self, upload: Upload, sender: Sender | None) -> list[Entry]:
        text = form_text(upload)
        receipt = is_receipt(upload, text)
        if receipt:
            text = without_markup(text.partition("Submission Field:")[2].partition("\nComments:")[0])
        elif is_typed_online(upload):
            text = without_markup(text)
        form = parse_form(text, self.parts)
        if receipt and not form.has_labels:
            return []
        if not form.has_labels and text.strip():
            example = next(iter(self.parts.labels.values()))
            raise GraderError(f"{upload.source}: has no line such as '{example}: ...', so it was not read.")
        self.problems += (f"{upload.source}:{line}: {problem}" for line, problem in form.problems)
        source = f"{upload.source}:1"
        claims = self._claims(upload, form, sender)
        student = first_named(claims) if is_blank(form.answers) else self.identify(claims, source)
        return [Entry(student, form.answers, source, (sender.time,) if sender and sender.time else ())]

    def _claims(self, upload: Upload, form: Form, sender: Sender | None) -> list[tuple[str, Match]]:
        """Who a form is from: by the LMS, else by its folder or name, else by its own word."""
        inside = [(form.student, self.matcher.find(form.student))] if form.student else []
        if sender:
            named = inside[0][1].student if inside else None
            if named and named.name and not sender.match.candidates:
                self.problems.append(
                    f"{upload.source}: was sent by {quoted(sender.text)}, who is not on the roster; "
                    f"it counts for {quoted(named.id)}, whom the form names. Check whose it is."
                )
            return [(sender.text, sender.match), *inside]
        *above, name = upload.path
        stem = name[: len(name) - len(upload.suffix)]
        places = [stem]
        # A folder of many forms may be called "1" for the week, not for student 1.
        if above[-2:-1] == ["students"]:
            places = [above[-1], stem]
        elif stem.lower() == "answers" or not inside:
            places += [folder.removesuffix(".zip") for folder in above[-1:]]
        for place in places:
            owner = self._owners.get(place)
            match = Match((owner,)) if owner else self.matcher.find_identifier(place)
            if match.candidates:
                return [(place, match), *inside]
        return inside or [(place, self.matcher.find(place)) for place in places]


def _form_last(upload: Upload) -> tuple[tuple[str, ...], bool]:
    """Of one student's files the last counts, so the form that was handed out goes after notes beside it."""
    return upload.path[:-1], is_form(upload) and "answers" in upload.path[-1].lower()
