"""Writes a sheet with stand-in values, to check that an exercise can be worded and answered."""

import re
from collections.abc import Iterable

from grader.errors import GraderError, did_you_mean
from grader.exercise import library, markup
from grader.exercise.blueprint import Blueprint, Task, conditions_of
from grader.exercise.document import Key
from grader.exercise.templates import blaming
from grader.exercise.validation import Blame, is_set
from grader.exercise.wording import INVENTED, Context, hint_context, part_context, story_context
from grader.regression.line.diagnostics import condition_for
from grader.regression.line.exploring import LINE_SUFFIXES

_AGAINST_X = ("residual-plot", "plot", "line-plot")
# The plots in which each fault can be seen.
PLOTS_OF_FAULTS = {
    "none": (*_AGAINST_X, "qq-plot", "order-plot"),
    "curved": _AGAINST_X,
    "changing-variance": _AGAINST_X,
    "skewed": ("qq-plot",),
    "heavy-tails": ("qq-plot",),
    "correlated": ("order-plot",),
    "outlier": _AGAINST_X,
    "leverage": _AGAINST_X,
}


def rehearse(blueprint: Blueprint, blame: Blame) -> None:
    exercise = blueprint.exercise
    if re.fullmatch(r"0?\.\d+|9\d ?%?", exercise.level):
        raise blame(("level",), "here it is the difficulty. Put a confidence level in its part.", 0)
    cells = blueprint.output_cells
    for place, name in enumerate(exercise.blank):
        if name not in cells:
            advice = did_you_mean(name, sorted(cells)) if cells else "Add r-output or anova to `show`."
            raise blame(("blank", place), f"'{name}' is not in the output that is shown. {advice}", 0)
    context = story_context(blueprint, 10, 1.0, 2.0) | dict.fromkeys(INVENTED, "Name")
    _check_wording(blueprint, exercise.story, context, ("story",), blame)
    told = set[str]()
    for place, task in enumerate(blueprint.tasks):
        _check_suitable(blueprint, task, ("parts", place), blame)
        _check_answerable(blueprint, task, ("parts", place), blame)
        settings = {name: float(value) for value, name in enumerate(task.spans, 1)}
        asking = context | part_context(task, settings, (1.0, 1.0) if "point" in task.spans else None)
        explaining = (
            {name: 1.0 for name in blueprint.table if is_set(name, task.part, blueprint.table)}
            | {"answer": "1", "lower": "1", "upper": "2"}
            | asking
        )
        part, path = task.part, ("parts", place)
        _check_wording(blueprint, part.question, asking, (*path, "question"), blame)
        _check_wording(blueprint, part.explanation, explaining, (*path, "explanation"), blame)
        for at, option in enumerate(part.options):
            _check_wording(blueprint, option.text, asking, (*path, "options", at, "text"), blame)
            _check_wording(
                blueprint, option.hint, hint_context(blueprint), (*path, "options", at, "hint"), blame
            )
        told |= _labels_told(blueprint, task)
        for name, label in task.labels:
            if label not in told and not isinstance(task.spans[name], float):
                problem = f"`{name}` is drawn for each student, so the question must show {{{{ {name} }}}}."
                advice = " The fitted coefficients are b0 and b1." if task.part.formula else ""
                raise blame((*path, "question"), problem + advice * (name in ("slope", "intercept")), 0)
        texts = [blueprint.templates.word(option.text, asking) for option in part.options]
        if repeated := [at for at, text in enumerate(texts) if text in texts[:at]]:
            raise blame((*path, "options", repeated[0]), "reads the same as another option. Reword it.", 0)
        for at, mistake in enumerate(part.mistakes):
            _check_wording(
                blueprint, mistake.hint, hint_context(blueprint), (*path, "mistakes", at, "hint"), blame
            )
        known = list(dict.fromkeys(_mistake_names(blueprint, task)))
        for name in part.credit:
            if name not in known:
                raise blame(
                    (*path, "credit", name), f"not a mistake of this part. {did_you_mean(name, known)}", 0
                )


def _labels_told(blueprint: Blueprint, task: Task) -> set[str]:
    """The drawn settings that a student can see in this part's wording, or as a line on the plot."""
    sources = (task.part.question, *(option.text for option in task.part.options))
    names = set().union(*map(blueprint.templates.names_used, sources))
    names |= {"point"} if "x_point" in names else set()
    for suffix in LINE_SUFFIXES if blueprint.shows("plot", "line-plot") else ():
        line = {f"intercept{suffix}", f"slope{suffix}"}
        names |= line if line <= set(task.spans) else set()
    return {label for name, label in task.labels if name in names}


def _mistake_names(blueprint: Blueprint, task: Task) -> Iterable[str]:
    if not task.term:
        return [option.name for option in task.part.options if option.name]
    return [mistake.name for _, mistake in blueprint.mistakes_of(task)] + [
        "rounded-too-early",
        "too-few-digits",
    ]


def _check_suitable(blueprint: Blueprint, task: Task, path: tuple[Key, ...], blame: Blame) -> None:
    """Refuse a question that would have no plain answer for this exercise."""
    part, faults = task.part, blueprint.exercise.data.fault

    def refuse(problem: str) -> GraderError:
        return blame(path, f"{task.id} cannot be asked here: {problem}.", 0)

    if part.ask and (source := library.entry(blueprint.templates, part.ask).unsuitable):
        _check_wording(blueprint, source, hint_context(blueprint), (*path, "ask"), blame)
        if problem := blueprint.templates.word(source, hint_context(blueprint)):
            raise refuse(problem)
    names = {name for condition in conditions_of(part) for name in condition.inputs}
    offered = [fault for fault in PLOTS_OF_FAULTS if condition_for(fault) in names]
    if offered and blueprint.exercise.rows:
        raise refuse("real data have no known fault. Write a choice of your own, with `right: true`")
    if offered and not faults:
        raise refuse(f"it needs a known fault. Under `data`, add `fault:` with some of {', '.join(offered)}")
    for fault in faults if offered else ():
        if fault not in offered:
            raise refuse(f"no option fits the fault `{fault}`. Keep `data.fault` to {', '.join(offered)}")
        if not blueprint.shows("file", *PLOTS_OF_FAULTS[fault]):
            raise refuse(f"students cannot see `{fault}`. Add {PLOTS_OF_FAULTS[fault][0]} to `show`")


def _check_answerable(blueprint: Blueprint, task: Task, path: tuple[Key, ...], blame: Blame) -> None:
    if task.part.needs:
        if not blueprint.shows(*task.part.needs):
            raise blame(path, f"{task.id} needs one of these in `show`: {', '.join(task.part.needs)}.", 0)
    elif missing := [term.name for term in blueprint.needed_by(task) if term not in blueprint.routes.known]:
        blanks = ", or leave fewer cells blank" if blueprint.exercise.blank else ""
        problem = (
            f"students cannot find {missing[0]} from what is shown. Add table or file to `show`{blanks}."
        )
        raise blame(path, problem, 0)


def _check_wording(
    blueprint: Blueprint, source: str, context: Context, path: tuple[Key, ...], blame: Blame
) -> None:
    if not source:
        return
    with blaming(lambda problem, line: blame(path, problem, line)):
        unknown = sorted(blueprint.templates.names_used(source) - set(context))
        if not unknown:
            markup.require_valid_maths(blueprint.templates.word(source, context))
            return
    name = unknown[0]
    line = next(
        at
        for at, text in enumerate(source.splitlines(), 1)
        if re.search(rf"\{{[{{%].*\b{name}\b", text) or at == len(source.splitlines())
    )
    if name in blueprint.table or name in ("beta0", "beta1"):
        raise blame(
            path, f"'{name}' is undefined here: it is not for students to see, or not set by this part.", line
        )
    in_latex = re.search(rf"\w\{{\{{{name}\b", source)
    advice = "In LaTeX, put a space between two braces: { {." if in_latex else did_you_mean(name, context)
    raise blame(path, f"'{name}' is undefined. {advice}", line)
