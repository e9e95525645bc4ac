"""The command line's report and files, made from the class as it stands."""

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from grader.course import gradebooks
from grader.course.record import Record
from grader.course.report import class_report, report_page
from grader.course.result_files import grades_table, marks_table
from grader.course.results import Result, mark_class
from grader.errors import GraderError
from grader.web import pages
from grader.web.homework import folders, passes
from grader.web.homework.models import Assignment
from grader.web.homework.papers import decisions_of, record_of, submissions
from grader.web.homework.passes import Refusal
from grader.web.instructor.access import Staff, for_staff


def _marked(assignment: Assignment) -> tuple[Record, list[Result]]:
    record = record_of(assignment, assignment.work_set.order_by("pk"))
    if not record.students:
        raise Refusal("no students", 404)
    return record, mark_class(record, submissions(assignment), decisions_of(assignment))


@for_staff
def report(request: HttpRequest, staff: Staff, number: int) -> HttpResponse:
    record, results = _marked(staff.assignment(number))
    return passes.document(
        report_page(record, class_report(record, results)), staff.url("assignment", number)
    )


@for_staff
def download(request: HttpRequest, staff: Staff, number: int, name: str) -> HttpResponse:
    assignment, content = staff.assignment(number), b""
    if name == "links" and assignment.folder:
        content = folders.links_table(assignment, pages.site_address(request)).encode()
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
