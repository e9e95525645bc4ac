from django.urls import path

from grader.web.instructor import reports, signing_in, views

urlpatterns = [
    path("", views.home, name="instructor"),
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("<int:number>/", views.assignment, name="assignment"),
    path("<int:number>/students/<int:place>/", views.student, name="student"),
    path("<int:number>/regrade/", views.regrade, name="regrade"),
    path("<int:number>/report/", reports.report, name="report"),
    path("<int:number>/<slug:name>.csv", reports.download, name="download"),
]
