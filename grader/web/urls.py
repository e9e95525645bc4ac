"""Every address. Each feature is a package with a `urls` of its own."""

from django.urls import include, path

from grader.web import pages

urlpatterns = [
    path("", include("grader.web.practice.urls")),
    path("", include("grader.web.lti.urls")),
    path("homework/", include("grader.web.homework.urls")),
    path("instructor/", include("grader.web.instructor.urls")),
    path("static/<str:name>", pages.asset, name="asset"),
]

handler400 = pages.bad_request
handler403 = pages.forbidden
handler404 = pages.not_found
handler500 = pages.server_error
