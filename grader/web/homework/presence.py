"""What an open page says of its visit. The proof in the form is what a forged request lacks."""

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from grader.web import pages
from grader.web.homework import visits
from grader.web.homework.models import Visit
from grader.web.homework.replies import Refusal, confidential


def _proved(request: HttpRequest) -> Visit | None:
    return Visit.objects.filter(proof=request.POST.get("proof", "").replace("\0", "")).first()


@csrf_exempt
@confidential
@require_POST
def still_open(request: HttpRequest) -> HttpResponse:
    visits.resume(request, _proved(request), is_report=True)
    # After a 204, waitress closes the connection, so open pages do not use up its limit.
    return HttpResponse(status=204)


@csrf_exempt
@confidential
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    if visit := _proved(request):
        visits.end(visit)
        if request.session.get("visit") == visit.key:
            auth.logout(request)
            return HttpResponseRedirect(pages.url("sign-in"), status=303)
    return HttpResponseRedirect(pages.url("signed-out"), status=303)


@confidential
@require_safe
def signed_out(request: HttpRequest) -> HttpResponse:
    raise Refusal("signed out", 200)
