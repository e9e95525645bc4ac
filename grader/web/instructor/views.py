"""An instructor's assignments: their terms, their students, and disputes."""

from collections import Counter
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.utils import timezone

from grader.course.explaining import explanation, explanation_text
from grader.course.people.roster import Student
from grader.course.regrading import unfair_tolerances
from grader.errors import GraderError
from grader.practice.drill import drawing
from grader.web import pages
from grader.web.homework import deciding, releasing, timetable
from grader.web.homework.models import Assignment, Work, new_key
from grader.web.homework.papers import (
    answers_in,
    decisions_of,
    paper_of,
    record_of,
    student_of,
    submissions,
)
from grader.web.homework.passes import student_address
from grader.web.homework.replies import Refusal
from grader.web.instructor.access import Staff, for_staff
from grader.web.instructor.forms import ExtensionForm, TermsForm, number_in, revision, rule_fields
from grader.web.lti import outbox

LONGEST_REASON, ROWS_ON_A_PAGE = 1_000, 500


class Row(NamedTuple):
    work: Work
    student: Student
    delivery: str
    problem: str

    @property
    def has_only_a_draft(self) -> bool:
        return not self.work.attempts_used and any(answers_in(self.work.draft).values())


def _page(request: HttpRequest, staff: Staff, template: str, **context: Any) -> HttpResponse:
    return pages.page(
        f"instructor/{template}",
        status=422 if context.get("error") else 200,
        staff=staff,
        visit=staff.visit,
        csrf=get_token(request) if staff.user else "",
        said=request.GET.get("said", ""),
        local=timetable.local,
        with_query=pages.with_query,
        **context,
    )


def _done(address: str, said: str) -> HttpResponse:
    return HttpResponseRedirect(pages.with_query(address, said=said), status=303)


def _works(assignment: Assignment) -> QuerySet[Any]:
    """With the state of their scores, which is None where there is no score."""
    return assignment.work_set.annotate(
        is_waiting=F("score__is_waiting"), failures=F("score__failures"), problem=F("score__problem")
    )


def _row(work: Any, now: datetime) -> Row:
    if not work.is_waiting:
        delivery = "" if work.is_waiting is None else "sent"
    elif not work.assignment.line_item:
        delivery = "no column"
    elif not timetable.shows_score(work, now):
        delivery = "held"
    else:
        delivery = "retrying" if work.failures else "waiting"
    return Row(work, student_of(work), delivery, work.problem or "")


@for_staff
def home(request: HttpRequest, staff: Staff) -> HttpResponse:
    listed = staff.assignments().values("pk", "title", "zone", "due")
    counted = listed.annotate(
        students=Count("work"), submitted=Count("work", filter=Q(work__attempts_used__gt=0))
    )
    return _page(request, staff, "home", assignments=list(counted.order_by("-pk")))


@for_staff
def assignment(request: HttpRequest, staff: Staff, number: int) -> HttpResponse:
    found, address = staff.assignment(number), staff.url("assignment", number)
    form = TermsForm.showing(found)
    if request.POST.get("do") == "send":
        deciding.send_again(found)
        outbox.hurry(found)
        return _done(address, "queued")
    if request.method == "POST" and (form := TermsForm(request.POST)).is_valid():
        terms = form.cleaned_data | {"title": form.cleaned_data["title"] or found.title}
        Assignment.objects.filter(pk=number).update(**terms)
        return _done(address, "saved")
    now = timezone.now()
    rows = [_row(work, now) for work in _works(found)]
    rows.sort(key=lambda row: (row.student.name or row.student.id).casefold())
    return _page(
        request,
        staff,
        "assignment",
        assignment=found,
        form=form,
        error=bool(form.errors),
        rows=Paginator(rows, ROWS_ON_A_PAGE).get_page(request.GET.get("page")),
        is_released=releasing.is_released(found, now),
        is_set_elsewhere=releasing.is_set_elsewhere(found, now),
        submitted=sum(row.work.attempts_used > 0 for row in rows),
        saw_solution=sum(row.work.saw_solution for row in rows),
        deliveries=Counter(row.delivery for row in rows if row.delivery),
        max_points=paper_of(found).rules.max_points,
    )


@for_staff
def student(request: HttpRequest, staff: Staff, number: int, place: int) -> HttpResponse:
    found, given = staff.assignment(number), request.POST
    if not (work := _works(found).filter(pk=place).first()):
        raise Refusal("not yours", 404)
    address, form, error = staff.url("student", number, place), ExtensionForm(work), ""
    try:
        match given.get("do"):
            case "extend" if (form := ExtensionForm(work, given)).is_valid():
                Work.objects.filter(pk=place).update(**form.cleaned_data)
                return _done(address, "saved")
            case "override" | "remove" as action:
                deciding.override(
                    work,
                    given.get("part", ""),
                    number_in(given.get("points", ""), "Points") if action == "override" else None,
                    reason=given.get("reason", "")[:LONGEST_REASON],
                    comment=given.get("comment", "")[:LONGEST_REASON],
                )
                return _done(address, "overridden")
            case "relink" if found.folder:
                Work.objects.filter(pk=place).update(key=new_key())
                work.visit_set.all().delete()
                return _done(address, "relinked")
            case "erase" if given.get("sure"):
                deciding.erase(work)
                return _done(staff.url("assignment", number), "erased")
    except GraderError as refused:
        error = str(refused)
    paper, received = paper_of(found), submissions([work])
    explained = explanation(record_of(found, [work]), received, decisions_of(found, [work]), work.student)
    draft = answers_in(work.draft)
    return _page(
        request,
        staff,
        "student",
        assignment=found,
        row=_row(work, timezone.now()),
        form=form,
        error=error or bool(form.errors),
        given=given.dict(),
        explained=explained,
        in_full=explanation_text(explained, paper.documents.templates),
        draft={} if received and received[-1].answers == draft else {k: v for k, v in draft.items() if v},
        link="" if found.course_id else pages.site_address(request) + student_address(work.key),
    )


@for_staff
def regrade(request: HttpRequest, staff: Staff, number: int) -> HttpResponse:
    found, given = staff.assignment(number), request.POST
    paper, plan, error, warnings = paper_of(found), None, "", []
    fields, no_lower = rule_fields(paper.rules), True
    if request.method == "POST":
        fields, no_lower = {name: given.get(name, "") for name in fields}, "no_lower" in given
        try:
            if given.get("do") == "apply":
                deciding.regrade(found, partial(revision, given), no_lower)
                return _done(staff.url("assignment", number), "regraded")
            plan = deciding.preview_regrade(found, partial(revision, given), no_lower)
            with drawing:
                warnings = list(unfair_tolerances(plan.before, plan.record))
        except GraderError as refused:
            error = str(refused)
    parts = [
        (f"{blueprint.name}.{task.id}", paper.documents.labels[blueprint.name, task.id], bool(task.term))
        for blueprint in paper.documents.blueprints
        for task in blueprint.tasks
    ]
    return _page(
        request,
        staff,
        "regrade",
        assignment=found,
        parts=parts,
        fields=fields,
        no_lower=no_lower,
        plan=plan,
        warnings=warnings,
        error=error,
    )
