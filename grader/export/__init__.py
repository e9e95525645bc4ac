"""Files for an LMS. Each `to_NAME` module is a target: it reads variants and computes nothing."""

from pkgutil import iter_modules

TARGETS = tuple(
    each.name.removeprefix("to_") for each in iter_modules(__path__) if each.name.startswith("to_")
)
