"""What can be asked, as found from the templates and the table of quantities."""

from msgspec import Struct

from grader.exercise import library
from grader.exercise.schema import Part
from grader.exercise.templates import Templates
from grader.exercise.validation import keys_taken
from grader.regression.line import LINE


class Askable(Struct, frozen=True):
    ask: str
    answer: str
    """`number`, `interval`, `equation`, `choice`, or `parts` for several that are asked together."""
    takes: tuple[str, ...]
    """The keys of a part that apply to it, such as `at`."""
    name: str


def list_questions() -> list[Askable]:
    """Every built-in value of `ask`: quantities in the order in which they are worked out, then the rest."""
    templates = Templates()
    asks = sorted(templates.names("parts"), key=lambda ask: LINE.position.get(ask, len(LINE)))
    return [_described(templates, ask) for ask in asks]


def _described(templates: Templates, ask: str) -> Askable:
    parts = library.expand(templates, Part(ask=ask))
    answer = "parts" if len(parts) > 1 else "choice" if parts[0].options else LINE[ask].kind
    takes = dict.fromkeys(key for part in parts for key in keys_taken(part, LINE))
    name = library.entry(templates, ask).name
    return Askable(ask, "number" if answer == "probability" else answer, tuple(takes), name)
