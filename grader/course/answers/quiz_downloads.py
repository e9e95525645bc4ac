"""Turns the attempts in a quiz's download into answers: whose they are, and to which variant and part."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from msgspec import structs

from grader.course.answers.intake import Entry, Intake
from grader.course.answers.quiz_attempts import Attempt, Download, canvas_download, moodle_download
from grader.course.answers.tables import is_blank
from grader.course.answers.times import read_times
from grader.course.people.identity import Matcher, pair_up
from grader.course.people.roster import Student, is_numbered
from grader.course.quiz_class import by_code, guests
from grader.course.record import Record
from grader.course.submission import Submission
from grader.errors import GraderError
from grader.exercise.blueprint import Task
from grader.exercise.variant import Variant
from grader.tables import Table, listed, quoted

NAMES_SHOWN = 10
# A semicolon and brackets leave no doubt about a decimal comma or a sign.
_JOINED = {"interval": "({}; {})", "equation": "y = {} + ({})x"}


class QuizLayout:
    """Reads a quiz's download, as one of the layouts of `read_answers`."""

    def __init__(self, record: Record, received: Sequence[Submission]) -> None:
        self._record = record
        self._roster = [each.student for each in record.students if not is_numbered(each.student)]
        self._known = [*self._roster, *guests(record, received)]

    @cached_property
    def _variants(self) -> dict[str, tuple[int, Variant]]:
        return by_code(self._record)

    @cached_property
    def _tasks(self) -> list[list[Task]]:
        return [blueprint.tasks for blueprint in self._record.blueprints()]

    def __call__(self, table: Table, intake: Intake) -> list[Entry] | None:
        download = canvas_download(table) or moodle_download(table)
        if not download:
            return None
        self._check_questions(table, download.attempts, intake)
        finished = [attempt for attempt in download.attempts if attempt.is_finished]
        people = self._identified(list(dict.fromkeys(attempt.person for attempt in finished)), table, intake)
        entries, empty = [], []
        for attempt, time in zip(finished, read_times([attempt.time for attempt in finished]), strict=True):
            source = f"{table.name}:{attempt.row.line}"
            try:
                answers, codes = self._answers(attempt, download, intake)
            except GraderError as error:
                intake.problems.append(f"{source}: the attempt of {_named(attempt)} was not marked: {error}")
                continue
            if is_blank(answers):
                empty.append(attempt)
            else:
                entries.append(Entry(people[attempt.person], answers, source, time, codes))
        unfinished = [each for each in download.attempts if not each.is_finished]
        for attempts, fault in (
            (unfinished, "not finished or not begun"),
            (empty, "handed in with no answers"),
        ):
            if names := list(dict.fromkeys(map(_named, attempts))):
                intake.problems.append(
                    f"{table.name}: attempts {fault} do not count: {listed(names, ', ', NAMES_SHOWN)}."
                )
        return entries

    def _check_questions(self, table: Table, attempts: list[Attempt], intake: Intake) -> None:
        codes = dict.fromkeys(reply.code for attempt in attempts for reply in attempt.replies)
        places = {self._variants[code][0] for code in codes if code in self._variants}
        if not places and any(codes):
            raise GraderError(
                f"{table.name}: none of its variants, such as {next(filter(None, codes))}, is in this "
                "assignment. Grade it with the folder from which the quiz was exported."
            )
        if absent := [each.name for place, each in enumerate(self._record.exercises) if place not in places]:
            intake.problems.append(
                f"{table.name}: has no question from {', '.join(absent)}, so those answers are blank. "
                "Put all of an assignment's exercises in one quiz."
            )
        replies = (reply for attempt in attempts if attempt.is_finished for reply in attempt.replies)
        if any(reply.code not in self._variants for reply in replies):
            intake.problems.append(
                f"{table.name}: questions that are not from this assignment were not marked."
            )

    def _identified(self, people: list[Student], table: Table, intake: Intake) -> dict[Student, Student]:
        """Each person as the roster or an earlier download knows them, or else as a newcomer."""
        matcher, by_id = Matcher(self._known), {each.id: each for each in self._known}
        found = {}
        for student, person in pair_up(self._known, people).items():
            known = by_id[student]
            if not (known.lms == person.lms == "canvas" and known.lms_id != person.lms_id):
                found[person] = known
                if matcher.find_same(person).guess:
                    intake.guesses.append(f"{quoted(person.name)} as {quoted(student)}")
        strangers = [person for person in people if person not in found]
        for person in strangers:
            own_id = person.id
            while own_id in by_id:
                own_id = f"{person.lms}-{own_id}"
            found[person] = by_id[own_id] = structs.replace(person, id=own_id)
            self._known.append(found[person])
        if strangers and self._roster:
            names = listed([quoted(person.name) for person in strangers], ", ", NAMES_SHOWN)
            intake.problems.append(
                f"{table.name}: not found on the roster, and marked all the same: {names}."
            )
        if any(person.id == person.name for person in people):
            intake.problems.append(
                f"{table.name}: gives only names, so students who share one count as one. "
                "Ask for email addresses to be shown in Moodle's reports."
            )
        return found

    def _answers(
        self, attempt: Attempt, download: Download, intake: Intake
    ) -> tuple[dict[str, str], dict[str, str]]:
        """What was typed for each part, and the code of the variant for each exercise."""
        if attempt.row.fault:
            raise GraderError(f"its row {attempt.row.fault}.")
        if not attempt.person.id:
            raise GraderError("its row names nobody.")
        ours = [
            (reply, *self._variants[reply.code]) for reply in attempt.replies if reply.code in self._variants
        ]
        drawn = Counter(variant.exercise for _, _, variant in ours)
        if repeated := [name for name, times in drawn.items() if times > 1]:
            raise GraderError(
                f"it has more than one question from {repeated[0]}. Delete the extra one's columns."
            )
        unknown = [reply.code for reply in attempt.replies if reply.code and reply.code not in self._variants]
        if unknown and len(drawn) < len(self._record.exercises):
            raise GraderError(
                f"variant {unknown[0]} is not in this assignment. Was it from an earlier export?"
            )
        answers = dict.fromkeys(intake.parts.keys, "")
        for reply, place, variant in ours:
            choices = [bool(question.options) for question in variant.questions for _ in question.key]
            texts = download.gaps(reply.text, choices)
            if texts is None:
                raise GraderError(
                    f"its reply to {variant.exercise}, {quoted(reply.text)}, does not have {len(choices)} "
                    "boxes. Look at the attempt in the LMS, and correct that cell."
                )
            remaining = iter(texts)
            for task, question in zip(self._tasks[place], variant.questions, strict=True):
                answers[f"{variant.exercise}.{task.id}"] = _joined(
                    task, list(islice(remaining, len(question.key)))
                )
        return answers, {variant.exercise: variant.code for _, _, variant in ours}


def _joined(task: Task, texts: list[str]) -> str:
    if len(texts) == 1 or not any(texts):
        return texts[0]
    # Left empty, a missing intercept would be read as 0.
    return _JOINED[task.kind].format(*(text or "?" for text in texts))


def _named(attempt: Attempt) -> str:
    return quoted(attempt.person.name or attempt.person.id)
