"""The one exception that users see."""


class GraderError(Exception):
    """Bad input. The message names the file, the place and the fix."""
