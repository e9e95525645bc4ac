"""Gives each student a variant: the first of their draws that is plausible and fair to mark."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from msgspec import structs

from grader.exercise.blueprint import Blueprint, Task
from grader.exercise.document import UnworkableExercise
from grader.exercise.variant import KnownMistake, Question, Variant
from grader.exercise.wording import INVENTED, Context, Writer, invent, part_context, point_of, story_context
from grader.generate import streams
from grader.generate.candidates import Candidates
from grader.generate.data import mean_figures
from grader.generate.guards import Plan
from grader.generate.means import is_exact
from grader.generate.plan import make_plan
from grader.generate.search import Search
from grader.generate.streams import Draw
from grader.regression.rounding import Range, outward, to_figures

# Keys lose their float residue, so that a tolerance around 0.7 is a tolerance around exactly 0.7.
KEY_FIGURES = 12
# The ends of a band have this many more figures than the answer.
BAND_FIGURES = 3


class Generator:
    """Makes the variants of one exercise. Keep it for reuse: its plan takes a pilot run."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self._story = Writer(blueprint, blueprint.exercise.story)
        self._questions = [Writer(blueprint, task.part.question) for task in blueprint.tasks]
        self._options = [
            [Writer(blueprint, option.text) for option in task.part.options] for task in blueprint.tasks
        ]
        writers = [
            self._story,
            *self._questions,
            *(writer for options in self._options for writer in options),
        ]
        self._invented = sorted({name for writer in writers for name in writer.names if name in INVENTED})

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self.blueprint)

    def keys(self, seed: str, students: Sequence[str]) -> list[bytes]:
        return [streams.student_key(seed, self.blueprint.name, student) for student in students]

    def variants(self, seed: str, students: Sequence[str]) -> list[Variant]:
        """One variant for each id. It depends on the seed, the exercise and that id alone."""
        keys = self.keys(seed, students)
        if self.blueprint.is_fixed and keys:
            (shared,) = self._unworded(Candidates(self.blueprint, [Draw(keys[0])]))
            context = self._story_context(shared)
            return [self._worded(shared, key, context) for key in keys]
        variants: list[Variant] = []
        for batch in self.blueprint.batches(len(keys)):
            best = self.search(keys[batch]).best
            unworded = self._unworded(Candidates(self.blueprint, [best[key].draw for key in keys[batch]]))
            variants += map(self._worded, unworded, keys[batch], map(self._story_context, unworded))
        return variants

    def search(self, keys: list[bytes]) -> Search:
        """A finished search for these students' draws."""
        return Search(self.blueprint, self.plan, keys).finished()

    def _unworded(self, chosen: Candidates) -> list[Variant]:
        blueprint, printed = self.blueprint, chosen.drawn.printed
        questions = zip(*(self._questions_of(chosen, task) for task in blueprint.tasks), strict=True)
        figures = mean_figures(blueprint)
        exact = is_exact(chosen.fits["xbar"], figures) & is_exact(chosen.fits["ybar"], figures)
        sizes = np.where(blueprint.shares_data, 0, printed.n).astype(int).tolist()
        return [
            Variant(
                exercise=blueprint.name,
                code="",
                story="",
                x=tuple(printed.x[:size, column].tolist()),
                y=tuple(printed.y[:size, column].tolist()),
                truth=chosen.drawn.truth(column),
                exact_means=bool(exact[column]),
                questions=own,
            )
            for column, (size, own) in enumerate(zip(sizes, questions, strict=True))
        ]

    def _questions_of(self, chosen: Candidates, task: Task) -> list[Question]:
        stated = {name: span for name, span in task.spans.items() if isinstance(span, float)}
        settings = [
            stated | {name: float(chosen.settings[label][column]) for name, label in task.labels}
            for column in range(len(chosen.draws))
        ]
        question = partial(Question, id=task.id, text="")
        if not task.term:
            rights = chosen.right_options(task).argmax(axis=0).tolist()
            return [question(key=(right,), settings=own) for right, own in zip(rights, settings, strict=True)]
        figures = self.plan.figures[task.id]
        bands = chosen.bands.issued(task, figures)
        if not bands.is_finite.all():
            raise UnworkableExercise(
                self.blueprint.name,
                ("parts", self.blueprint.tasks.index(task)),
                f"rounding can move {task.id} without limit, so it cannot be marked. "
                "Raise sigma or `figures`, or ask for something else.",
            )

        def stored(band: Sequence[Range | None]) -> list[Any]:
            """For each data set, the band as short decimals."""
            facets = [
                zip(*(end.tolist() for end in outward(facet, figures + BAND_FIGURES)), strict=True)
                if facet
                else [None] * len(settings)
                for facet in band
            ]
            return list(zip(*facets, strict=True))

        mistakes: list[list[KnownMistake]] = [[] for _ in settings]
        for landing in bands.landings:
            name, detectable = landing.mistake.name, (~landing.may_pass).tolist()
            for column, (band, possible) in enumerate(
                zip(stored(landing.band), landing.possible.tolist(), strict=True)
            ):
                if possible:
                    mistakes[column].append(KnownMistake(name, band, detectable[column]))
        keys = zip(*(to_figures(value, KEY_FIGURES).tolist() for value in bands.key), strict=True)
        return [
            question(key=key, band=band, figures=figures, mistakes=tuple(known), settings=own)
            for key, band, known, own in zip(keys, stored(bands.band), mistakes, settings, strict=True)
        ]

    def _story_context(self, variant: Variant) -> Context:
        x, _ = self.blueprint.data_of(variant)
        return story_context(self.blueprint, len(x), min(x), max(x))

    def _worded(self, variant: Variant, key: bytes, context: Context) -> Variant:
        x, y = self.blueprint.data_of(variant)
        names = {
            name: str(value) for name, value in invent(self._invented, partial(streams.integer, key)).items()
        }
        context = context | names
        questions = tuple(
            self._worded_question(
                place,
                question,
                key,
                context | part_context(task, question.settings, point_of(question.settings, x, y)),
            )
            for place, (task, question) in enumerate(
                zip(self.blueprint.tasks, variant.questions, strict=True)
            )
        )
        return structs.replace(
            variant, code=streams.code(key), story=str(self._story(context)), names=names, questions=questions
        )

    def _worded_question(self, place: int, question: Question, key: bytes, context: Context) -> Question:
        question = structs.replace(question, text=str(self._questions[place](context)))
        if not (options := self._options[place]):
            return question
        order = tuple(
            streams.uniforms([Draw(key)], f"options {question.id}", len(options))[:, 0].argsort().tolist()
        )
        return structs.replace(
            question,
            key=(order.index(int(question.key[0])) + 1,),
            order=order,
            options=tuple(str(options[index](context)) for index in order),
        )
