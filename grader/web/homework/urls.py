from django.urls import path

from grader.web.homework import presence, views

urlpatterns = [
    path("", views.homework, name="homework"),
    path("solution/", views.solution, name="solution"),
    path("still-open/", presence.still_open, name="still-open"),
    path("sign-out/", presence.sign_out, name="sign-out"),
    path("signed-out/", presence.signed_out, name="signed-out"),
]
