from django.urls import path

from grader.web.homework import views

urlpatterns = [
    path("", views.homework, name="homework"),
    path("solution/", views.solution, name="solution"),
]
