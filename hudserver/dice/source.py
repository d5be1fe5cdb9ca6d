"""Where the faces of dice come from."""

import re
from collections import deque
from collections.abc import Sequence
from typing import Protocol, TypeVar

from hudserver.errors import HudError

T = TypeVar("T")

_SCRIPTED_DIE = re.compile(r"d([0-9]{1,9}):([0-9]{1,9})", re.IGNORECASE)


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """One face from 1 to `sides`."""


class ScriptError(HudError):
    """The rules did not roll what was scripted. No Refusal, so a case that expects one cannot pass by it."""


class ScriptedDice:
    """Dice that show the faces of a script such as "d100:51 d10:7", in order."""

    def __init__(self, script: str = "") -> None:
        self._waiting: deque[tuple[int, int]] = deque()
        self.load(script)

    def load(self, script: str) -> None:
        """Queue the script's dice behind any that are still waiting, so that none is dropped unnoticed."""
        self._waiting.extend([_scripted_die(word) for word in script.replace(",", " ").split()])

    def roll(self, sides: int) -> int:
        if not self._waiting:
            raise ScriptError(f"A d{sides} was rolled, but no scripted die is left.")
        scripted_sides, face = self._waiting[0]
        if scripted_sides != sides:
            raise ScriptError(
                f"A d{sides} was rolled, but the next scripted die is d{scripted_sides}:{face}."
            )
        self._waiting.popleft()
        return face

    def finish(self) -> None:
        """Fail if any die was not rolled. The queue is empty afterwards either way."""
        unused = " ".join(f"d{sides}:{face}" for sides, face in self._waiting)
        self._waiting.clear()
        if unused:
            raise ScriptError(f"These scripted dice were never rolled: {unused}.")


def _scripted_die(word: str) -> tuple[int, int]:
    match = _SCRIPTED_DIE.fullmatch(word)
    if match is None:
        raise ScriptError(f'"{word[:40]}" is not a scripted die. Write d100:51 for a d100 that shows 51.')
    sides, face = int(match[1]), int(match[2])
    if not 1 <= face <= sides:
        raise ScriptError(f"A d{sides} cannot show {face}.")
    return sides, face


def any_of(things: Sequence[T], dice: Dice) -> T:
    """Each is as likely. No die is rolled where there is only one."""
    return things[dice.roll(len(things)) - 1 if len(things) > 1 else 0]


class WatchedDice:
    """Keeps every die until an event takes it."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.rolled: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        face = self._dice.roll(sides)
        self.rolled.append((sides, face))
        return face
