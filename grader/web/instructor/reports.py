"""The command line's report and files, made from the class as it stands."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from msgspec import structs

from grader.course.delivery import gradebooks
from grader.course.record import Enrolled, Record
from grader.course.report.summary import class_report, report_page
from grader.course.result_files import grades_table, marks_table
from grader.course.results import Result, mark_class, newest
from grader.errors import GraderError
from grader.tables import csv_text
from grader.web import pages
from grader.web.homework import passes
from grader.web.homework.models import Assignment
from grader.web.homework.papers import decisions_of, in_groups, paper_of, record_of, submissions
from grader.web.homework.replies import Refusal, document
from grader.web.instructor.access import Staff, for_staff


def _once_marked(enrolled: Enrolled) -> Enrolled:
    """Without the wording and the known mistakes, which are most of a class's memory."""
    variants = (
        structs.replace(
            each, questions=tuple(structs.replace(q, text="", mistakes=()) for q in each.questions)
        )
        for each in enrolled.variants
    )
    return structs.replace(enrolled, variants=tuple(variants))


def _marked(assignment: Assignment) -> tuple[Record, list[Result]]:
    students: list[Enrolled] = []
    results: list[Result] = []
    for works in in_groups(assignment):
        record = record_of(assignment, works)
        marked = mark_class(record, submissions(works), decisions_of(assignment, works))
        lighter = {each.student.id: _once_marked(each) for each in record.students}
        students += lighter.values()
        results += (replace(each, enrolled=lighter[each.student.id]) for each in marked)
    if not students:
        raise Refusal("no students", 404)
    return structs.replace(record, students=tuple(students)), results


def _answers_table(assignment: Assignment) -> str:
    """The attempts that count, as `grader grade` reads them."""
    keys = paper_of(assignment).keys
    rows = (
        [student, *map(submission.answers.get, keys)]
        for works in in_groups(assignment)
        for student, submission in newest(submissions(works)).items()
    )
    return csv_text(["student", *keys], rows)


@for_staff
def report(request: HttpRequest, staff: Staff, number: int) -> HttpResponse:
    record, results = _marked(staff.assignment(number))
    html = report_page(record, class_report(record, results))
    return document(html, staff.url("assignment", number), staff.visit)


@for_staff
def download(request: HttpRequest, staff: Staff, number: int, name: str) -> HttpResponse:
    assignment, content = staff.assignment(number), b""
    if name == "links" and assignment.folder:
        content = passes.links_table(assignment, pages.site_address(request)).encode()
    elif name == "answers" and assignment.folder:
        content = _answers_table(assignment).encode()
    elif name in ("grades", "marks"):
        content = (grades_table if name == "grades" else marks_table)(*_marked(assignment)).encode()
    elif name in gradebooks.IMPORT_STEPS:
        record, results = _marked(assignment)
        students = [each.student for each in record.students]
        points = {result.student.id: result.points for result in results}
        try:
            content = gradebooks.gradebook(name, students, points, record.max_points, record.title)
        except GraderError as error:
            raise Refusal("gradebook", 422, str(error)) from None
    else:
        raise Refusal("not yours", 404)
    disposition = content_disposition_header(True, f"{name}.csv")
    return HttpResponse(
        content, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )
