"""Copies a served folder into the database, so that its students get the variants that were issued."""

from hashlib import sha256
from pathlib import Path

from django.db import transaction
from msgspec import json, structs

from grader.course.folder import Folder
from grader.course.record import Record
from grader.tables import csv_text
from grader.web.homework import deciding
from grader.web.homework.models import Assignment, Work
from grader.web.homework.papers import rules_of, student_of
from grader.web.homework.passes import student_address


def identity(record: Record) -> str:
    """From what a folder keeps for good, wherever it is moved and whoever joins."""
    first = record.students[0]
    lasting = [record.seed, first.student.id, [variant.code for variant in first.variants]]
    return sha256(json.encode(lasting)).hexdigest()


def take_in(path: Path | str) -> Assignment:
    """Adds whatever is new: the assignment, late students, or the rules of a regrade made in the folder."""
    with Folder.open(path) as folder:
        record, regrades = folder.record(), folder.decisions().regrades
    rules = rules_of(record)
    with transaction.atomic():
        assignment, _ = Assignment.objects.select_for_update().get_or_create(
            folder=identity(record), defaults={"title": record.title, "rules": rules, "folder_rules": rules}
        )
        # Through today's schema, so that an upgrade is not taken for a regrade.
        if rules_of(json.decode(assignment.folder_rules, type=Record)) != rules:
            no_lower = bool(regrades) and regrades[-1].no_lower
            deciding.regrade(assignment, lambda was: structs.replace(record, students=was.students), no_lower)
        # A roster only grows at its end. Counting along it keeps an erased student from coming back.
        newcomers = record.students[assignment.folder_students :]
        Work.objects.bulk_create(
            (
                Work(assignment=assignment, student=each.student.id, enrolled=json.encode(each))
                for each in newcomers
            ),
            batch_size=500,
        )
        Assignment.objects.filter(pk=assignment.pk).update(
            folder_rules=rules, folder_students=assignment.folder_students + len(newcomers)
        )
    assignment.refresh_from_db()
    return assignment


def links_table(assignment: Assignment, site: str) -> str:
    """Each student's personal link, for a mail merge."""
    rows = (
        (student.id, student.name, student.email, site + student_address(work.key))
        for work in assignment.work_set.order_by("pk")
        for student in [student_of(work)]
    )
    return csv_text(["student", "name", "email", "link"], rows)
