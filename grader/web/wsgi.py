"""The application, for a WSGI server other than `grader serve`."""

from django.core.wsgi import get_wsgi_application

from grader.web import starting

starting.prepare()
application = get_wsgi_application()
