"""How long something lasts: a time, a number of rounds, the fight or the scene."""

import re
import unicodedata
from dataclasses import dataclass

from hudserver.errors import Refusal
from hudserver.rules.character import Character, Condition
from hudserver.text import counted, duration, quoted

LONGEST_SECONDS = 30 * 86_400
MOST_ROUNDS = 100
# Outside a fight nobody takes turns, so a round is counted as this long.
ROUND_SECONDS = 300
# A scene may be abandoned or never started, and what lasts for it must still end.
SCENE_SECONDS = 12 * 3600
FIGHT, SCENE = "fight", "scene"
EXAMPLES = "90s, 30m, 2h, 3d, 3 rounds, the fight or the scene"

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 86_400),
}
_COUNT = r"([0-9]{1,12}|(?:an?|one)(?= )) ?"
_ROUNDS = re.compile(_COUNT + "(?:r|rounds?|turns?)")
_PART = re.compile(_COUNT + "([a-z]+),? ?(?:and )?")
_SPAN = re.compile(f"(?:(?:the )?rest of )?(?:(?:the|this|a|one|1) )?({FIGHT}|{SCENE})")


@dataclass(frozen=True, slots=True)
class Length:
    """At most one field is set. With none, the thing lasts until it is ended."""

    seconds: int = 0
    rounds: int = 0
    span: str = ""

    @classmethod
    def parse(cls, typed: str, field: str | None = None) -> "Length":
        text = " ".join(unicodedata.normalize("NFKC", typed[:100]).lower().split()).rstrip(".,")
        if span := _SPAN.fullmatch(text):
            return cls(span=span[1])
        if found := _ROUNDS.fullmatch(text):
            if not 1 <= (rounds := _count(found[1])) <= MOST_ROUNDS:
                raise Refusal(f"A length in rounds is from 1 to {MOST_ROUNDS}.", field=field)
            return cls(rounds=rounds)
        parts = _PART.findall(text)
        if not parts or _PART.sub("", text) or any(unit not in _UNITS for _, unit in parts):
            raise Refusal(f"{quoted(typed[:40])} is not a length. Write it like {EXAMPLES}.", field=field)
        seconds = sum(_count(count) * _UNITS[unit] for count, unit in parts)
        if not 1 <= seconds <= LONGEST_SECONDS:
            raise Refusal(f"A length of time is from 1 second to {duration(LONGEST_SECONDS)}.", field=field)
        return cls(seconds)

    def __bool__(self) -> bool:
        return bool(self.seconds or self.rounds or self.span)

    def __str__(self) -> str:
        """As it reads after “for”."""
        if self.span:
            return f"the {self.span}"
        return counted(self.rounds, "round") if self.rounds else duration(self.seconds)

    def start(self, now: int) -> Condition:
        if self.rounds:
            return Condition(now, now + self.rounds * ROUND_SECONDS, details={"rounds": self.rounds})
        if self.span:
            return Condition(now, now + SCENE_SECONDS, details={"span": self.span})
        return Condition(now, now + self.seconds if self.seconds else 0)


def rounds_left(condition: Condition) -> int | None:
    """How many more of its bearer's turns it will see begin. None where it is not counted in rounds."""
    rounds = condition.details.get("rounds")
    return rounds if isinstance(rounds, int) else None


def span_of(condition: Condition) -> str:
    return str(condition.details.get("span", ""))


def has_run_out(character: Character, condition: Condition, now: int) -> bool:
    """In a fight, rounds are counted by turns, however long those take to write."""
    held = character.fight is not None and rounds_left(condition) is not None
    return condition.until > 0 and condition.until + held * SCENE_SECONDS <= now


def time_left(character: Character, condition: Condition, now: int) -> str:
    """For example “for 30 minutes” or “for 2 rounds”."""
    rounds = rounds_left(condition)
    if rounds is not None and character.fight:
        return f"for {counted(rounds, 'round')}" if rounds else "for this turn"
    if rounds:
        return f"for {counted(rounds, 'round')} ({duration(condition.until - now)} outside a fight)"
    if span := span_of(condition):
        return f"for the {span}"
    return f"for {duration(condition.until - now)}" if condition.until else "until it is ended"


def brief_time_left(condition: Condition, now: int) -> str:
    """For hover text: “30m”, “1h 5m”, “2 rounds” or “scene”. Empty where there is no set end."""
    if (rounds := rounds_left(condition)) is not None:
        return counted(rounds, "round") if rounds else "this turn"
    if span_of(condition) or not condition.until:
        return span_of(condition)
    return re.sub(r" ([a-z])[a-z]+", r"\1", duration(condition.until - now))


def _count(word: str) -> int:
    return int(word) if word.isdigit() else 1
