"""The application, for `grader serve` or any other WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "grader.web.settings"
application = get_wsgi_application()
