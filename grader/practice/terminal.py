"""The practice loop as a conversation in plain text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.exercise.blueprint import Blueprint
from grader.exercise.loading import Source, load_exercise
from grader.exercise.templates import Templates
from grader.practice.attempt import Review
from grader.practice.catalogue import Catalogue
from grader.practice.drill import Drill, Posed
from grader.practice.skills import Skills
from grader.practice.text_plot import text_plot
from grader.render.text import Texts


class _Quit(Exception):
    pass


def practise(
    exercise: Source | None = None,
    *,
    number: int | None = None,
    ask: Callable[[str], str] = input,
    say: Callable[[str], None] = print,
) -> None:
    """Pose problems until the student quits, presses Ctrl-C or ends the input.

    Without an `exercise`, start with the easiest and go on to whatever needs work. `number` picks the
    first problem.
    """
    drills = [Drill(Blueprint(load_exercise(exercise)))] if exercise else Catalogue().drills
    conversation = _Conversation(ask, say)
    posed = drills[0].another() if number is None else drills[0].problem(number)
    try:
        conversation.tell("welcome")
        while True:
            conversation.work_through(posed)
            others = [drill for drill in drills if drill is not posed.drill]
            suggestion = conversation.skills.suggestion(others)
            moves_on = conversation.moves_on(suggestion and suggestion.drill.blueprint.exercise.title)
            posed = (suggestion.drill if suggestion and moves_on else posed.drill).another()
    except (EOFError, KeyboardInterrupt, _Quit):
        conversation.tell("goodbye", secure=conversation.skills.names(drills, "secure"))


class _Conversation:
    def __init__(self, ask: Callable[[str], str], say: Callable[[str], None]) -> None:
        self._ask, self._say, self._texts = ask, say, Texts(Templates())
        self.skills = Skills()

    def tell(self, topic: str, **context: Any) -> None:
        self._say(self._words(topic, **context))

    def _words(self, topic: str, **context: Any) -> str:
        return self._texts.render("practice/terminal.txt.j2", topic=topic, **context).rstrip()

    def _reply(self, prompt: str) -> str:
        reply = self._ask(f"{prompt}> ").strip()
        if reply.casefold() in ("quit", "q", "exit"):
            raise _Quit
        return reply

    def work_through(self, posed: Posed) -> None:
        plots = [text_plot(display.plot) for display in posed.problem.displays if display.plot]
        self.tell("problem", posed=posed, plots=plots)
        review = Review(posed)
        for asked in posed.problem.parts:
            self.tell("question", asked=asked)
            while (
                not review.part(asked.id).is_settled and (reply := self._reply(asked.id)).casefold() != "skip"
            ):
                review = self._respond(review, asked.id, reply)
        self.tell("result", review=review)

    def _respond(self, review: Review, part: str, reply: str) -> Review:
        match reply.casefold():
            case "" | "help":
                self.tell("commands")
                return review
            case "data" | "save":
                self._give_data(review.posed, as_file=reply.casefold() == "save")
                return review
            case "hint" | "?":
                review, topic = review.with_hint(part), "help"
            case "show":
                review, topic = review.with_working([part]), "help"
            case _:
                review, topic = review.checking({part: reply}), "mark"
        self.skills = self.skills.after(review, [part])
        self.tell(topic, part=review.part(part))
        return review

    def _give_data(self, posed: Posed, *, as_file: bool) -> None:
        if not as_file:
            return self._say(posed.for_r.rstrip())
        path = Path(f"{posed.problem.name}-{posed.number}.csv")
        try:
            with path.open("x", encoding="utf-8", newline="") as file:
                file.write(posed.problem.csv)
        except OSError as error:
            return self.tell("saved", path=path.name, fault=error.strerror)
        return self.tell("saved", path=path.name, fault="")

    def moves_on(self, suggested: str | None) -> bool:
        self.tell("next", suggested=suggested)
        reply = self._reply("").casefold()
        if reply in ("n", "no"):
            raise _Quit
        return reply == "next"
