"""An empty pool is defeat, and damage past it becomes wounds, which heal before the pool does."""

from collections.abc import Iterable
from typing import ClassVar

from hudserver.rules.fields import Amount, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

DEFEATED = Phrase("defeated", "{name} is defeated")
DYING = Phrase("dying", "The wounds are deadly")


class Track(Spec):
    value: ValueKey
    deadly_over: Amount


class Wounds(Mechanic, kw_only=True):
    key: ClassVar[str] = "wounds"

    tracks: dict[PoolKey, Track]

    def defeated(self, sheet: Sheet) -> bool:
        return any(sheet.value(pool) <= 0 for pool in self.tracks)

    def wounded(self, sheet: Sheet) -> bool:
        return any(sheet.value(track.value) for track in self.tracks.values())

    def dying(self, sheet: Sheet) -> bool:
        return any(sheet.value(track.value) > track.deadly_over for track in self.tracks.values())

    def after_damage(self, sheet: Sheet, pool: str, excess: int, moment: Moment) -> Iterable[str]:
        if pool not in self.tracks or sheet.value(pool) > 0:
            return
        track = self.tracks[pool]
        yield sheet.rules.say(DEFEATED, name=sheet.name)
        if excess:
            sheet.add_clamped(track.value, excess)
            yield sheet.reading(track.value)
        if sheet.value(track.value) > track.deadly_over:
            yield sheet.rules.say(DYING)

    def absorb_healing(self, sheet: Sheet, pool: str, amount: int) -> tuple[int, Iterable[str]]:
        track = self.tracks.get(pool)
        if track is None or not sheet.value(track.value):
            return 0, ()
        return -sheet.add_clamped(track.value, -amount), [sheet.reading(track.value)]

    def bars(self, sheet: Sheet, action: str) -> str | None:
        return (
            f"{sheet.name} is defeated and cannot fight."
            if action == "fight" and self.defeated(sheet)
            else None
        )

    def states(self, sheet: Sheet) -> Iterable[str]:
        if self.defeated(sheet):
            yield "defeated"
        if self.wounded(sheet):
            yield "dying" if self.dying(sheet) else "wounded"
