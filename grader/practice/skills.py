"""Which skills are secure, and what to practise next. A skill is a built-in question, such as b1."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

from msgspec import Struct, structs

from grader.practice.attempt import Review
from grader.practice.drill import Drill

# A skill is secure once it is right, first time and without help, in this many problems running.
SECURE = 2
# A browser keeps a cookie of up to 4,096 bytes.
MOST_CHARACTERS = 3_500

State = Literal["secure", "growing", "shaky", "new"]

_ENTRY = re.compile(r"([\w-]{1,40})\.([0-9])([0-9a-f]{4})", re.ASCII)


class Standing(NamedTuple):
    run: int
    problem: str  # a tag of the last problem that counted, so that none counts twice


class Suggestion(NamedTuple):
    drill: Drill
    state: State  # why: the weakest state among its skills
    skills: tuple[str, ...]  # the names of those in that state


class Skills(Struct, frozen=True):
    standings: dict[str, Standing] = {}

    @classmethod
    def from_text(cls, text: str) -> Self:
        entries = _ENTRY.findall(text[:MOST_CHARACTERS])
        return cls({skill: Standing(min(int(run), SECURE), tag) for skill, run, tag in entries})

    def as_text(self) -> str:
        """Safe in a cookie. If they do not all fit, the skills practised longest ago are forgotten."""
        entries = [f"{skill}.{run}{tag}" for skill, (run, tag) in self.standings.items()]
        while len(text := "|".join(filter(_ENTRY.fullmatch, entries))) > MOST_CHARACTERS:
            del entries[0]
        return text

    def state(self, skill: str) -> State:
        if skill not in self.standings:
            return "new"
        run = self.standings[skill].run
        return "secure" if run >= SECURE else "growing" if run else "shaky"

    def after(self, review: Review, parts: Iterable[str]) -> Self:
        """Count the parts that were just checked or helped with. Unread answers cost nothing."""
        posed, standings = review.posed, dict(self.standings)
        tag = f"{zlib.crc32(f'{posed.drill.slug}/{posed.number}'.encode()) % 0x10000:04x}"
        for part in map(review.part, parts):
            if not (named := posed.drill.skills.get(part.asked.id)):
                continue
            run, last = standings.get(skill := named[0], (0, ""))
            if part.is_right:
                if last == tag:
                    continue
                run = 0 if part.help else min(run + 1, SECURE)
            elif part.help or (part.mark and part.mark.verdict == "wrong"):
                run = 0
            else:
                continue
            standings.pop(skill, None)
            standings[skill] = Standing(run, tag)
        return structs.replace(self, standings=standings)

    def names(self, drills: Iterable[Drill], state: State | None = None) -> tuple[str, ...]:
        named = {skill: name for drill in drills for skill, name in drill.skills.values()}
        return tuple(name for skill, name in named.items() if state in (None, self.state(skill)))

    def suggestion(self, drills: Sequence[Drill]) -> Suggestion | None:
        """The first of `drills` with the most skills to repair, else to confirm, else with a new one."""
        state: State
        for state in ("shaky", "growing", "new"):
            found = [
                Suggestion(each, state, names) for each in drills if (names := self.names([each], state))
            ]
            if found:
                return found[0] if state == "new" else max(found, key=lambda each: len(each.skills))
        return None
