"""The addresses that an LMS calls. Each request carries a token or key of its own, in place of CSRF's."""

import math
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from grader.errors import GraderError
from grader.web import pages
from grader.web.homework import passes
from grader.web.homework.models import Course, Selection
from grader.web.homework.papers import paper_of, rules_of
from grader.web.homework.replies import Refusal, confidential
from grader.web.instructor import access
from grader.web.instructor.forms import TermsForm
from grader.web.lti import launching, offering, placing, registering
from grader.web.lti.fetching import NotFetched, origin_of

# Moodle's activity form takes only a whole number up to this. Every LMS rescales a score to its column.
LARGEST_COLUMN = 100


def _ours(request: HttpRequest) -> registering.Addresses:
    site = pages.site_address(request)
    return registering.Addresses(*(site + pages.url(name) for name in ("lti-login", "lti-launch", "jwks")))


@csrf_exempt
@confidential
@require_http_methods(["GET", "POST"])
def login(request: HttpRequest) -> HttpResponse:
    given = request.POST if request.method == "POST" else request.GET
    return HttpResponseRedirect(launching.login_address(given, _ours(request).launch))


@csrf_exempt
@confidential
def launch(request: HttpRequest) -> HttpResponse:
    platform, claims = launching.launched(request)
    is_for_staff = claims.linking or urlsplit(claims.target).path.startswith(pages.url("instructor")[:-1])
    if not claims.is_staff and (is_for_staff or not claims.is_learner):
        raise Refusal("staff only" if is_for_staff else "role")
    course, person = placing.course_for(platform, claims), f"platform {platform.pk} {claims.sub}"
    if claims.linking:
        return access.enter(course, person, pages.url("lti-pick"), claims.linking)
    assignment = placing.assignment_for(course, claims)
    if claims.is_staff:
        address = pages.url("assignment", assignment.pk) if assignment else pages.url("instructor")
        return access.enter(course, person, address)
    if not assignment:
        raise Refusal("not set up", 404)
    return passes.enter(placing.work_for(assignment, claims), person)


@access.for_staff
def pick(request: HttpRequest, staff: access.Staff) -> HttpResponse:
    if not (staff.course and staff.linking):
        raise Refusal("staff only")
    is_posted = request.method == "POST"
    form = TermsForm(request.POST) if is_posted else TermsForm.showing(Selection())
    chosen, error = request.POST.getlist("exercise"), ""
    if is_posted and form.is_valid():
        try:
            record = offering.record_of(chosen, form.cleaned_data["title"])
        except GraderError as refused:
            error = str(refused)
        else:
            terms = form.cleaned_data | {"title": record.title, "rules": rules_of(record)}
            selection = Selection.objects.create(course=staff.course, **terms)
            return _hand_back(request, staff.course, staff.linking, selection)
    return pages.page(
        "lti/pick",
        status=422 if is_posted else 200,
        staff=staff,
        visit=staff.visit,
        form=form,
        error=error,
        chosen=chosen,
        topics=offering.topics(),
    )


def _hand_back(
    request: HttpRequest, course: Course, linking: dict[str, str], selection: Selection
) -> HttpResponse:
    most = paper_of(selection).rules.max_points
    column = most if most == math.floor(most) and 1 <= most <= LARGEST_COLUMN else LARGEST_COLUMN
    resource = (
        DeepLinkResource()
        .set_title(selection.title)
        .set_url(_ours(request).launch)
        .set_custom_params({placing.PARAMETER: selection.key})
        .set_lineitem(LineItem().set_score_maximum(int(column)).set_label(selection.title))
    )
    target = linking["deep_link_return_url"]
    try:
        origin_of(target)
    except NotFetched:
        raise Refusal("message", 400, "Its deep_link_return_url is not a web address.") from None
    link = DeepLink(course.platform.registration.to_registration(), course.deployment, linking)  # type: ignore[arg-type]
    # The library writes a null where the LMS sent no data, and the claim must then be absent.
    message = {name: value for name, value in link.get_message_jwt([resource]).items() if value is not None}
    response = pages.page("lti/picked", target=target, token=link.encode_jwt(message), title=selection.title)  # type: ignore[no-untyped-call]
    # The form leads to the LMS, and on through whatever redirects it makes.
    response["Content-Security-Policy"] = pages.POLICY.replace(
        "form-action 'self'", "form-action http: https:"
    )
    return response


@csrf_exempt
@confidential
@require_http_methods(["GET", "POST"])
def register(request: HttpRequest) -> HttpResponse:
    key = request.GET.get("key", "")
    if not (invitation := registering.invitation_for(key)):
        raise Refusal("invitation")
    given = request.POST if request.method == "POST" else request.GET
    configuration, token = given.get("openid_configuration", ""), given.get("registration_token", "")
    ours, error = _ours(request), ""
    if request.method == "POST":
        try:
            if configuration:
                platform = registering.register_dynamically(invitation, configuration, token, ours)
            else:
                platform = registering.register_pasted(
                    invitation, {name: given.get(name, "") for name in given}
                )
        except GraderError as refused:
            error = str(refused)
        else:
            is_deployed = platform.registration.deployments.exists()
            return pages.page("lti/registered", is_dynamic=bool(configuration), is_deployed=is_deployed)
    return pages.page(
        "lti/register",
        status=422 if error else 200,
        address=pages.with_query(pages.url("lti-register"), key=key),
        lms=invitation.origin,
        ours=ours,
        configuration=configuration,
        token=token,
        given=request.POST.dict(),
        error=error,
    )
