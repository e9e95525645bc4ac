from django.urls import path
from lti_tool.views import jwks

from grader.web.lti import views

urlpatterns = [
    path(".well-known/jwks.json", jwks, name="jwks"),
    path("lti/login/", views.login, name="lti-login"),
    path("lti/launch/", views.launch, name="lti-launch"),
    path("lti/pick/", views.pick, name="lti-pick"),
    path("lti/register/", views.register, name="lti-register"),
]
