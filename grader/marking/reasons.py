"""The sentences that explain marks."""

from collections.abc import Sequence

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.document import Document
from grader.exercise.templates import BUILT_IN
from grader.exercise.wording import Writer, hint_context

TOO_FEW_DIGITS, ROUNDED_TOO_EARLY = "too-few-digits", "rounded-too-early"


class Reasons:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        name = "reasons.yaml"
        sentences: dict[str, str] = {}
        # An instructor's file may replace only some of the sentences.
        for source in ((BUILT_IN / name).read_text(encoding="utf-8"), blueprint.templates.source(name) or ""):
            sentences |= Document(source.encode(), name).read(dict[str, str])
        self._sentences = sentences
        self._said: dict[tuple[object, ...], str] = {}

    def say(self, reason: str, figures: int = 0, sources: int = 0) -> str:
        """`sources` has a bit for each part to name."""
        if (reason, figures, sources) not in self._said:
            parts = " and ".join(
                task.id for at, task in enumerate(self._blueprint.tasks) if sources >> at & 1
            )
            context = {"figures": figures, "parts": parts, "floor": self._blueprint.exercise.p_floor}
            self._said[reason, figures, sources] = self._word(self._sentences[reason], context)
        return self._said[reason, figures, sources]

    def hint(self, task: Task, names: Sequence[str], figures: int = 0) -> str:
        """The hint for the mistakes that an answer matches; a neutral one if they differ."""
        if (task.id, *names) not in self._said:
            known = {mistake.name: mistake.hint for _, mistake in self._blueprint.mistakes_of(task)}
            hints = {known.get(name) or self._sentences.get(name, "") for name in names}
            source = hints.pop() if len(hints) == 1 else self._sentences["several-mistakes"]
            self._said[task.id, *names] = self._word(
                source or "This matches a known mistake.", {"figures": figures}
            )
        return self._said[task.id, *names]

    def option_hint(self, task: Task, index: int) -> str:
        if (task.id, index) not in self._said:
            self._said[task.id, index] = self._word(task.part.options[index].hint, {}) or self.say(
                "wrong-choice"
            )
        return self._said[task.id, index]

    def _word(self, source: str, context: dict[str, object]) -> str:
        return str(Writer(self._blueprint, source)(hint_context(self._blueprint) | context))
