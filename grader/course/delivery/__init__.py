"""Takes sheets, feedback and grades to an LMS or a mail merge."""
