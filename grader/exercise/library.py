"""The built-in questions that a part can `ask`, as an instructor's templates may have changed them."""

from typing import Annotated

from msgspec import structs

from grader.errors import GraderError, did_you_mean
from grader.exercise.document import Document
from grader.exercise.schema import Part, Spec, about
from grader.exercise.templates import Templates

_UNSTATED = Part()


class Entry(Spec, frozen=True):
    """A file in templates/parts."""

    name: Annotated[str, about("A few words for the answer form, such as slope")]
    parts: Annotated[tuple[Part, ...], about("One part, or several that are asked together")]


def entry(templates: Templates, ask: str) -> Entry:
    path = f"parts/{ask}.yaml"
    if ask not in (known := templates.names("parts")):
        raise GraderError(f"'{ask}' cannot be asked. {did_you_mean(ask, known)}")
    return Document((templates.source(path) or "").encode(), path).read(Entry)


def expand(templates: Templates, part: Part) -> list[Part]:
    """The part with its id, wording and options filled in from the library; what it states wins."""
    if not part.ask:
        return [part]
    built_in = entry(templates, part.ask).parts
    stated = {
        name: value for name, value in structs.asdict(part).items() if value != getattr(_UNSTATED, name)
    }
    if len(built_in) == 1:
        return [structs.replace(built_in[0], **{"id": part.ask} | stated)]
    # Several parts: each is worth the stated points, and your own wording introduces the first.
    prefix, introduction = stated.pop("id", ""), stated.pop("question", "")
    del stated["ask"]
    parts = [each for member in built_in for each in expand(templates, structs.replace(member, **stated))]
    parts[0] = structs.replace(parts[0], question=f"{introduction}\n\n{parts[0].question}".strip())
    return [structs.replace(each, id=f"{prefix}_{each.id}") if prefix else each for each in parts]
