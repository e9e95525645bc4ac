"""Finds or makes the course, assignment and work that a checked launch is for."""

import secrets

from django.utils import timezone
from msgspec import json, structs

from grader.course.people.roster import Student
from grader.web.homework import timetable
from grader.web.homework.models import Assignment, Course, Issued, Platform, Release, Selection, Work
from grader.web.homework.papers import paper_of, rules_in, rules_of, student_of
from grader.web.homework.writing import writing
from grader.web.lti import outbox
from grader.web.lti.launching import Claims

# The custom parameter that holds a selection's key.
PARAMETER = "selection"


def course_for(platform: Platform, claims: Claims) -> Course:
    course, _ = Course.objects.get_or_create(
        platform=platform,
        deployment=claims.deployment,
        context=claims.context.id,
        defaults={"title": claims.context.title or claims.context.id},
    )
    return course


def assignment_for(course: Course, claims: Claims) -> Assignment | None:
    """None for a link that was not made by deep linking."""
    key = str((claims.custom or {}).get(PARAMETER, "")).replace("\0", "")
    selection = Selection.objects.filter(key=key, course__platform=course.platform_id).first()
    if not selection or not claims.link:
        return None
    same_link = Assignment.objects.filter(course=course, link=claims.link.id)
    assignment = same_link.filter(selection=selection).first()
    if not assignment:
        assignment, _ = Assignment.objects.get_or_create(
            course=course, link=claims.link.id, selection=selection, defaults=_terms(selection, course)
        )
    if claims.link.title and claims.link.title != assignment.title:
        same_link.filter(pk=assignment.pk).update(title=claims.link.title)
    grading = claims.grading
    if (
        grading
        and outbox.SCORE_SCOPE in grading.scope
        and grading.lineitem not in (None, "", assignment.line_item)
    ):
        with writing():
            # Where other exercises were picked for this link, the old ones no longer write to its column.
            same_link.update(line_item="")
            same_link.filter(pk=assignment.pk).update(line_item=grading.lineitem)
            outbox.queue_again(assignment)
    return assignment


def _terms(selection: Selection, course: Course) -> dict[str, object]:
    names = ("title", "attempts", "opens", "due", "zone", "shows_score", "release")
    terms = {name: getattr(selection, name) for name in names}
    is_late_copy = timetable.has_ended(selection, timezone.now()) and selection.assignment_set.exists()
    if is_late_copy or selection.course_id != course.pk:
        # A copy has the original's dates, by which its solutions would already be out.
        terms |= {"opens": None, "due": None, "release": Release.AFTER_DUE}
    rules = rules_in(selection.rules)
    return terms | {"rules": rules_of(structs.replace(rules, seed=secrets.token_hex(16)))}


def work_for(assignment: Assignment, claims: Claims) -> Work:
    """The variant is drawn at first sight and stored. Later launches update only the name and email."""
    student = Student(
        claims.sub,
        claims.name or " ".join(filter(None, [claims.given_name, claims.family_name])),
        claims.email or "",
        (claims.lis and claims.lis.person_sourcedid) or "",
        # So that a gradebook never takes the LMS's internal id for a student number.
        lms="lti",
    )
    if not (work := assignment.work_set.filter(student=student.id).first()):
        variants = json.encode(paper_of(assignment).issue(student.id))
        with writing():
            work, is_new = assignment.work_set.get_or_create(
                student=student.id, defaults={"person": json.encode(student)}
            )
            if is_new:
                Issued.objects.create(work=work, variants=variants)
    if student_of(work) != student:
        Work.objects.filter(pk=work.pk).update(person=json.encode(student))
    return work
