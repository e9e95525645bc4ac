"""Logins, for instructors with no LMS. `grader admin login` makes them; there is no other way to get one."""

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.views.decorators.http import require_http_methods

from grader.web import pages
from grader.web.guards import Allowance, too_many_requests
from grader.web.homework import visits

# Checking a password is slow on purpose, so guesses must not be able to crowd out students.
_guesses = Allowance(per_second=0.1, burst=10)


@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    name, is_posted = request.POST.get("username", "").replace("\0", "").strip(), request.method == "POST"
    if is_posted:
        if not _guesses.admits(request):
            return too_many_requests()
        if user := auth.authenticate(
            request, username=name, password=request.POST.get("password", "").strip()
        ):
            auth.login(request, user)
            request.session["visit"] = visits.begin("login", f"login {user.pk}").key
            return HttpResponseRedirect(pages.url("instructor"), status=303)
    status = 403 if is_posted else 200
    return pages.page(
        "instructor/sign-in", status=status, csrf=get_token(request), name=name, failed=is_posted
    )
