"""A believable class, for demonstrations and benchmarks."""

from collections.abc import Callable, Sequence
from hashlib import sha256

import numpy as np

from grader.audit.sheets import Key, Sheets
from grader.audit.students import Students
from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.variant import Variant
from grader.regression.samples import Array

# The share of slips that are a slip of the fingers, not a catalogued mistake.
UNNAMED = 0.2
UNREADABLE = ("see my working", "about {} or so, maybe more", "?", "{}..")
_SPELLINGS: tuple[Callable[[str, Task], str], ...] = (
    lambda text, task: f"{text} {task.unit}" if task.unit.isalpha() else f" {text} ",
    lambda text, task: f"[1] {text}",
    lambda text, task: f"= {text}",
    lambda text, task: text.replace("-", "−"),
    lambda text, task: text.replace("0.", "0,") if text.lstrip("-").startswith("0.") else text,
)


def randomness(seed: str | int) -> np.random.Generator:
    return np.random.default_rng(list(sha256(str(seed).encode()).digest()))


def simulated_answers(
    blueprint: Blueprint,
    variants: Sequence[Variant],
    seed: str | int = 0,
    *,
    mistaken: float = 0.12,
    blank: float = 0.03,
    oddly_spelled: float = 0.1,
    unreadable: float = 0.015,
) -> list[dict[str, str]]:
    """What each student types for each part, by part id.

    Each share is the chance for one answer. A student who slips carries the wrong value into later parts.
    """
    random = randomness(f"{seed} {blueprint.name}")
    answers: list[dict[str, str]] = []
    for batch in blueprint.batches(len(variants)):
        sheets = Sheets(blueprint, variants[batch])
        answers += Students(sheets, random, _slips(sheets, random, mistaken)).answer_all()
    for typed in answers:
        for task, (fate, slip, which) in zip(
            blueprint.tasks, random.random((len(blueprint.tasks), 3)).tolist(), strict=True
        ):
            text, options = typed[task.id], len(task.part.options)
            if options and slip < mistaken:
                text = chr(ord("A") + (ord(text) - ord("A") + 1 + int(which * (options - 1))) % options)
            if fate < blank:
                text = ""
            elif fate < blank + unreadable:
                text = UNREADABLE[int(which * len(UNREADABLE))].format(text)
            elif fate < blank + unreadable + oddly_spelled and text:
                is_number = task.kind in ("number", "probability")
                text = _SPELLINGS[int(which * len(_SPELLINGS))](text, task) if is_number else text.lower()
            typed[task.id] = text
    return answers


def _slips(sheets: Sheets, random: np.random.Generator, share: float) -> dict[Key, Array]:
    count = len(sheets.variants)
    slips: dict[Key, Array] = {}
    for task in sheets.blueprint.tasks:
        if known := sheets.slips_in(task):
            # Mistakes that are listed first are the commoner ones.
            weights = 1 / np.arange(1, len(known) + 1)
            chances = [*(weights / weights.sum() * share * (1 - UNNAMED)), share * UNNAMED, 1 - share]
            made = random.choice(len(chances), count, p=chances)
            values = [(key, sheets.apply(slip.way, key.settings, sheets.true)) for key, slip in known]
            last = known[-1][0]
            if not sheets.blueprint.table[last.name].never_rounded:
                values.append((last, sheets.true(last) * random.uniform(0.5, 0.9, count)))
            for index, (key, value) in enumerate(values):
                slips[key] = np.where(made == index, value, slips.get(key, np.nan))
    return slips
