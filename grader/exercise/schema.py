"""What an exercise file can say. The reader, its error messages and the JSON Schema derive from this."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

MAX_N = 100_000
MAX_PARTS = 60
MAX_OPTIONS = 12
MAX_LISTED = 50
MAX_DECIMALS = 20

Show = Literal[
    "table",
    "sums",
    "plot",
    "line-plot",
    "residual-plot",
    "qq-plot",
    "order-plot",
    "r-output",
    "anova",
    "file",
]
Fault = Literal[
    "none", "curved", "changing-variance", "skewed", "heavy-tails", "correlated", "outlier", "leverage"
]
Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
Positive = Annotated[float, Meta(gt=0, le=1e15)]
Share = Annotated[float, Meta(ge=0, le=1)]
Probability = Annotated[float, Meta(gt=0, lt=1)]
Size = Annotated[int, Meta(ge=3, le=MAX_N)]
Points = Annotated[float, Meta(ge=0, le=1e6)]
# One number, or [low, high] to draw one for each student. The limits on the ends apply to the one
# number too, but are not declared on it: msgspec crashes on a limited number in a union with a pair.
Span = float | tuple[Number, Number]


def about(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A mapping in a user's file."""


class Variable(Spec, frozen=True):
    name: Annotated[str, about("The column's name, such as weight", min_length=1, pattern=r"^[^\t\n]{1,80}$")]
    label: Annotated[str, about("What to call it in sentences, such as birth weight")] = ""
    unit: Annotated[str, about("Its unit, such as weeks")] = ""
    singular: Annotated[str, about("One of that unit, where dropping an s does not give it")] = ""
    decimals: Annotated[
        Annotated[int, Meta(ge=-6, le=MAX_DECIMALS)] | None, about("Decimal places, such as 1")
    ] = None
    min: Annotated[Number | None, about("The least plausible value")] = None
    max: Annotated[Number | None, about("The greatest plausible value")] = None
    transform: Annotated[Literal["log"] | None, about("Fit the line to its natural logarithm")] = None


class Predictor(Variable, frozen=True):
    range: Annotated[tuple[Number, Number] | None, about("Where x is drawn, such as [34, 42]")] = None
    spacing: Annotated[Literal["uniform", "normal", "even"], about("How x fills its range")] = "uniform"
    values: Annotated[tuple[Number, ...], about("Every x, such as [1, 2, 4, 8]", max_length=MAX_N)] = ()


class Data(Spec, frozen=True):
    x: Annotated[Predictor, about("The predictor, such as {name: age, range: [20, 60], decimals: 0}")]
    y: Annotated[Variable, about("The response, such as {name: weight, decimals: 1}")]
    n: Annotated[int | tuple[Size, Size] | None, about("The number of points, such as 10 or [8, 12]")] = None
    beta0: Annotated[Span | None, about("The true intercept, such as 5 or [4, 6]")] = None
    beta1: Annotated[Span | None, about("The true slope, such as 0.2 or [0.1, 0.3]")] = None
    sigma: Annotated[
        float | tuple[Positive, Positive] | None,
        about("The true standard deviation of the errors, such as 0.3 or [0.2, 0.4]"),
    ] = None
    file: Annotated[str, about("A table of real data, relative to this file")] = ""
    decimal_mark: Annotated[Literal[".", ","] | None, about("The decimal mark of that table")] = None
    fault: Annotated[tuple[Fault, ...], about("A broken assumption; from a list, one for each student")] = ()
    curve: Annotated[Literal["u", "arch"] | None, about("The shape of a curved mean; else either")] = None
    require: Annotated[
        tuple[str, ...], about("Conditions for every data set, such as r2 > 0.5", max_length=MAX_LISTED)
    ] = ()
    case: Annotated[str, about("What one row is, such as baby")] = "case"
    randomised: Annotated[bool, about("Whether x was assigned at random, as in an experiment")] = False


class Tolerance(Spec, frozen=True):
    absolute: Annotated[Annotated[float, Meta(ge=0)] | None, about("A distance, such as 0.01")] = None
    relative: Annotated[Share | None, about("A share of the answer, such as 0.01 for 1%")] = None


class StatedLine(Spec, frozen=True):
    intercept: Annotated[Span, about("Its intercept, such as -5")]
    slope: Annotated[Span, about("Its slope, such as 0.2")]


class NewUnit(Spec, frozen=True):
    name: Annotated[str, about("The new unit, such as days", min_length=1)]
    factor: Annotated[Positive, about("New units in one old unit, such as 7")] = 1.0
    offset: Annotated[Number, about("Added after multiplying, such as 32")] = 0.0


class OwnMistake(Spec, frozen=True):
    name: Annotated[str, about("Its name in marks.csv, such as forgot-ten", pattern=r"^[\w-]+$")]
    formula: Annotated[str, about("The wrong formula, such as b1")]
    hint: Annotated[str, about("What to tell the student")] = ""


class Option(Spec, frozen=True):
    text: Annotated[str, about("The option as shown", min_length=1)]
    right: Annotated[bool | str, about("true, or a condition such as b1 > 0")] = False
    name: Annotated[str, about("The misconception's name in marks.csv", pattern=r"^[\w-]*$")] = ""
    hint: Annotated[str, about("What to tell a student who wrongly picks it")] = ""


class Part(Spec, frozen=True):
    ask: Annotated[str, about("A quantity or built-in question, such as b1")] = ""
    id: Annotated[str, about("Its name on the form: letters, digits, _ and -", pattern=r"^[\w-]{0,40}$")] = ""
    points: Annotated[Points, about("What it is worth, such as 2")] = 1.0
    question: Annotated[str, about("Your own wording")] = ""
    explanation: Annotated[str, about("Your own closing sentence for the solution")] = ""
    at: Annotated[Span | None, about("The value of x, such as 41 or [36, 41]")] = None
    level: Annotated[Probability | None, about("The confidence level, such as 0.95")] = None
    alpha: Annotated[Probability | None, about("The significance level, such as 0.05")] = None
    against: Annotated[Span | None, about("The value under the null hypothesis, such as 0.2")] = None
    alternative: Annotated[Literal["two-sided", "greater", "less"], about("The alternative hypothesis")] = (
        "two-sided"
    )
    point: Annotated[Annotated[int, Meta(ge=1)] | None, about("The row of the data, such as 3")] = None
    line: Annotated[StatedLine | None, about("A line, such as {intercept: -5, slope: 0.2}")] = None
    x_unit: Annotated[NewUnit | None, about("A new unit for x, such as {name: days, factor: 7}")] = None
    y_unit: Annotated[NewUnit | None, about("A new unit for y, such as {name: g, factor: 1000}")] = None
    formula: Annotated[str, about("Your own quantity, such as 10 * b1")] = ""
    unit: Annotated[str, about("The unit of your own quantity")] = ""
    mistakes: Annotated[
        tuple[OwnMistake, ...], about("Wrong formulas for your own quantity", max_length=MAX_LISTED)
    ] = ()
    options: Annotated[
        tuple[Option, ...], about("The options, such as - {text: Yes, right: true}", max_length=MAX_OPTIONS)
    ] = ()
    clear: Annotated[str, about("A condition that keeps a choice from being a close call")] = ""
    needs: Annotated[tuple[Show, ...], about("A choice can be answered from any one of these")] = ()
    tolerance: Annotated[Tolerance | None, about("Replaces the derived band, such as {absolute: 0.01}")] = (
        None
    )
    credit: Annotated[
        dict[str, Share], about("Partial credit for named mistakes, such as {divide-by-n: 0.5}")
    ] = field(default_factory=dict)
    follow_through: Annotated[Share | None, about("Credit for work from an earlier slip, such as 0.5")] = None


class ExerciseFile(Spec, frozen=True):
    """An exercise for grader."""

    title: Annotated[str, about("A title, such as Birth weight", min_length=1)]
    data: Annotated[Data, about("How each student's data are made")]
    parts: Annotated[
        tuple[Part, ...], about("The questions, such as - ask: b1", min_length=1, max_length=MAX_PARTS)
    ]
    story: Annotated[str, about("The setting, in Markdown with $LaTeX$ and Jinja")] = ""
    show: Annotated[tuple[Show, ...], about("How to show the data, such as [table]", min_length=1)] = (
        "table",
    )
    blank: Annotated[tuple[str, ...], about("Cells of the R output to leave empty, such as [t_b1]")] = ()
    figures: Annotated[int, about("Significant figures in answers; working keeps one more", ge=2, le=7)] = 3
    p_floor: Annotated[Probability, about("The loosest bound accepted for a p-value, such as 0.001")] = 0.001
    follow_through: Annotated[Share, about("Credit for work from an earlier slip, such as 0.5")] = 1.0
    topic: Annotated[str, about("For listings, such as estimation")] = ""
    level: Annotated[str, about("For listings, such as introductory")] = ""
    minutes: Annotated[Annotated[int, Meta(ge=1)] | None, about("The expected time, such as 20")] = None


class Exercise(ExerciseFile, frozen=True, kw_only=True):
    """An exercise with nothing left to look up: its parts have ids, and real data are included."""

    name: str
    rows: tuple[tuple[float, ...], tuple[float, ...]] | None = None


class SetEntry(Spec, frozen=True):
    exercise: Annotated[str, about("A built-in name, or a file relative to this one", min_length=1)]
    points: Annotated[Points | None, about("Its total, shared among its parts as their points are")] = None


class ProblemSetFile(Spec, frozen=True):
    """A problem set for grader."""

    exercises: Annotated[
        tuple[str | SetEntry, ...],
        about("Exercises, such as [birth-weight]", min_length=1, max_length=MAX_LISTED),
    ]
    title: Annotated[str, about("A title, such as Homework 3")] = ""
    instructions: Annotated[str, about("Text for the top of each sheet, in Markdown")] = ""
    decimal_mark: Annotated[Literal[".", ","] | None, about("Settles answers such as 3,266")] = None
    templates: Annotated[str, about("A folder of templates that replace the built-in ones")] = ""


# A mapping that may be written as the value of one key alone: `- b1` for `- ask: b1`.
SHORTHANDS: dict[type, str] = {Part: "ask", Option: "text"}
# What people write for a key, and the keys that they may mean.
OTHER_WORDS = {
    "slope": "beta1",
    "b1": "beta1",
    "intercept": "beta0",
    "b0": "beta0",
    "sd": "sigma",
    "x": "at",
    "x0": "at",
    "null": "against",
    "correct": "right",
    "choices": "options",
    "marks": "points",
    "questions": "parts",
}


def ends(span: float | tuple[float, float]) -> tuple[float, float]:
    return span if isinstance(span, tuple) else (span, span)
