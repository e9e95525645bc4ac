from django.urls import path, re_path

from grader.web.practice import own_data, views

_PROBLEM = r"^practice/(?P<slug>[\w-]{1,300})/(?P<number>[1-9][0-9]{0,8})/"

urlpatterns = [
    path("", views.home, name="home"),
    re_path(_PROBLEM + "$", views.problem, name="problem"),
    re_path(_PROBLEM + r"data\.csv$", views.data, name="data"),
    re_path(r"^practice/(?P<slug>[\w-]{1,300})/$", views.another, name="another"),
    path("own-data/", own_data.own_data, name="own-data"),
    path("forget/", views.forget, name="forget"),
]
