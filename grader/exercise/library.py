"""The built-in questions that a part can `ask`, as an instructor's templates may have changed them."""

from functools import lru_cache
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
    parts: Annotated[tuple[Part, ...], about("One part, or several that are asked together", min_length=1)]
    unsuitable: Annotated[str, about("Wording that is empty unless an exercise cannot ask this")] = ""


def entry(templates: Templates, ask: str) -> Entry:
    path = f"parts/{ask}.yaml"
    if ask not in (known := templates.names("parts")):
        raise GraderError(f"'{ask}' cannot be asked. {_advice(templates, ask, known)}")
    return _read(templates.source(path) or "", path)


@lru_cache(maxsize=256)
def _read(text: str, path: str) -> Entry:
    return Document(text.encode(), path).read(Entry)


def _advice(templates: Templates, ask: str, known: list[str]) -> str:
    """People often write what a quantity is called, such as `slope`, or its parameter, such as `beta1`."""
    called = {entry(templates, name).name.split(",")[0].casefold(): name for name in known}
    words = ask.casefold().replace("_", " ").replace("-", " ")
    return did_you_mean(called.get(words, ask.removeprefix("ask:").replace("beta", "b")), known)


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
    if nested := [each.ask for each in built_in if each.ask and len(entry(templates, each.ask).parts) > 1]:
        raise GraderError(f"parts/{part.ask}.yaml asks for {nested[0]}, which has several parts. List those.")
    parts = [each for member in built_in for each in expand(templates, structs.replace(member, **stated))]
    parts[0] = structs.replace(parts[0], question=f"{introduction}\n\n{parts[0].question}".strip())
    return [structs.replace(each, id=f"{prefix}_{each.id}") if prefix else each for each in parts]
