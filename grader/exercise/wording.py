"""Fills in stories and questions. Their context never holds a key or a true parameter."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.templates import Markdown, blaming
from grader.exercise.variables import Units, plain, with_unit

if TYPE_CHECKING:
    from faker import Faker

# Names that wording can use, and the Faker method behind each.
INVENTED = {
    "person": "name",
    "other_person": "name",
    "first_name": "first_name",
    "last_name": "last_name",
    "city": "city",
    "other_city": "city",
    "country": "country",
    "company": "company",
    "street": "street_name",
    "job": "job",
}
RELATIONS = {"two-sided": r"\neq", "greater": ">", "less": "<"}
# A server words new variants for as long as it runs, so what a Writer remembers has a limit.
MOST_REMEMBERED = 256

Context = dict[str, object]


@cache
def _faker() -> "Faker":
    from faker import Faker

    providers = [f"faker.providers.{kind}" for kind in ("address", "company", "job", "person")]
    return Faker("en_US", providers, use_weighting=False)


def invent(names: Iterable[str], seed_of: Callable[[str], int]) -> Context:
    """A made-up value for each name, each from a seed of its own."""
    invented: Context = {}
    for name in names:
        faker = _faker()
        faker.seed_instance(seed_of(name))
        # Whole names come with titles and suffixes, which read oddly in a story.
        is_person = INVENTED[name] == "name"
        invented[name] = (
            f"{faker.first_name()} {faker.last_name()}" if is_person else faker.format(INVENTED[name])
        )
    return invented


def hint_context(blueprint: Blueprint) -> Context:
    """What is the same for every student."""
    data, x, y = blueprint.exercise.data, blueprint.x, blueprint.y
    return {"x": x, "y": y, "case": data.case, "randomised": data.randomised}


def story_context(blueprint: Blueprint, n: int, xmin: float, xmax: float) -> Context:
    return hint_context(blueprint) | {"by_hand": blueprint.by_hand, "n": n, "xmin": xmin, "xmax": xmax}


def part_context(task: Task, settings: Mapping[str, float], point: tuple[float, float] | None) -> Context:
    """What a part adds to the story's context."""
    return {**settings, **_shared_by_class(task)} | (
        {"x_point": point[0], "y_point": point[1]} if point else {}
    )


@lru_cache(maxsize=MOST_REMEMBERED)
def _shared_by_class(task: Task) -> Context:
    part = task.part
    return {
        "unit": task.unit,
        "units": Units.of(task.x, task.y),
        "new_x": task.x,
        "new_y": task.y,
        "alternative": part.alternative,
        "relation": Markdown(RELATIONS[part.alternative]),
        "percent": lambda share: f"{plain(round(100 * share, 10))}%",
        "line": lambda intercept, slope: Markdown(line_latex(plain(intercept), plain(slope))),
        "converted": _converted,
        "with_unit": with_unit,
    }


def line_latex(intercept: str, slope: str) -> str:
    return f"{intercept} - {slope[1:]}x" if slope.startswith("-") else f"{intercept} + {slope}x"


def _converted(symbol: str, factor: float, offset: float) -> Markdown:
    scaled = symbol if factor == 1 else f"{plain(factor)}{symbol}"
    return Markdown(f"{scaled} {'-' if offset < 0 else '+'} {plain(abs(offset))}" if offset else scaled)


def point_of(
    settings: Mapping[str, float], x: tuple[float, ...], y: tuple[float, ...]
) -> tuple[float, float] | None:
    if "point" not in settings:
        return None
    row = int(settings["point"]) - 1
    return x[row], y[row]


class Writer:
    """Renders one piece of wording, once for each distinct set of the values that it uses."""

    def __init__(self, blueprint: Blueprint, source: str) -> None:
        self._blueprint, self._source = blueprint, source
        self.names = sorted(blueprint.templates.names_used(source))
        self._written: dict[tuple[object, ...], Markdown] = {}

    def __call__(self, context: Context) -> Markdown:
        used = tuple(map(context.get, self.names))
        if (text := self._written.get(used)) is None:
            if len(self._written) >= MOST_REMEMBERED:
                self._written.clear()
            with blaming(
                lambda problem, _: GraderError(f"{self._blueprint.name}: in its wording: {problem}")
            ):
                text = self._written[used] = self._blueprint.templates.word(self._source, context)
        return text
