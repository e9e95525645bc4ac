"""Django's own commands, as in `python -m grader.web makemigrations`."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "grader.web.settings"
    execute_from_command_line()
