"""Django's own commands, as in `python -m grader.web makemigrations`."""

from django.core.management import execute_from_command_line

from grader.web import starting

if __name__ == "__main__":
    starting.load_django()
    execute_from_command_line()
