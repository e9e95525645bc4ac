"""What was issued to one student. These values are stored, and marking reads them."""

from msgspec import Struct

Ends = tuple[float, float]
# One range for a number; intercept and slope for an equation; lower end, upper end, centre and
# half-width for an interval. In a mistake, None stands for any value.
Band = tuple[Ends | None, ...]


class KnownMistake(Struct, frozen=True, array_like=True, gc=False):
    name: str
    band: Band
    # False where its values run into the right answer's band, so that it can be marked right.
    detectable: bool


class Question(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One part, as issued."""

    id: str
    text: str  # Markdown with $LaTeX$
    # One number; two ends; intercept and slope; or the right option's position, counted from 1.
    key: tuple[float, ...]
    band: tuple[Ends, ...] = ()
    figures: int = 0  # significant figures asked for; 0 for a choice
    mistakes: tuple[KnownMistake, ...] = ()
    settings: dict[str, float] = {}
    options: tuple[str, ...] = ()
    # For each option as shown, its place in the exercise's own list.
    order: tuple[int, ...] = ()


class Truth(Struct, frozen=True, omit_defaults=True, gc=False):
    """The parameters from which the data were generated."""

    beta0: float
    beta1: float
    sigma: float
    fault: str = "none"


class Variant(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    exercise: str
    code: str
    story: str  # Markdown with $LaTeX$
    names: dict[str, str] = {}  # the made-up people and places in its wording
    # As printed, before any logarithm. Empty where everyone has all of the exercise's own rows.
    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()
    truth: Truth | None = None
    # Whether the means can be rounded as the rule allows without changing.
    exact_means: bool = False
    questions: tuple[Question, ...]
